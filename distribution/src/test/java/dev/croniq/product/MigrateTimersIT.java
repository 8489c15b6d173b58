package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an imported timer and its service mean. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MigrateTimersIT {
    private static final String DAILY = "[Timer]\nOnCalendar=daily\n";
    private static final String ONESHOT = "[Service]\nType=oneshot\nExecStart=/bin/work\n";

    private final CrontabCommands croniq = new CrontabCommands();

    @TempDir
    Path folder;

    @Test
    void aPlainServiceBecomesACommandWithItsSettings() {
        Program.Result result = migrate("""
                # At night
                [Timer]
                OnCalendar=Mon..Fri 02:30
                RandomizedDelaySec=1h 30min
                Persistent=yes
                AccuracySec=1s

                [Install]
                WantedBy=timers.target
                """, """
                [Unit]
                Description=Export of %p
                After=network-online.target
                Wants=job.timer
                [Service]
                Type=oneshot
                User=app
                Group=staff
                WorkingDirectory=/srv/app
                Environment=A=1 "B=two words"
                Nice=10
                UMask=0027
                TimeoutStartSec=1.5h
                SuccessExitStatus=3 24
                ExecStart=/srv/app/export \\
                ; all of it
                  --to "the archive"
                """);
        Definitions imported = croniq.compile(result.ok());
        Job job = imported.jobs().get(0);
        Command command = job.command();

        assertThat(job.key()).isEqualTo("web1:systemd:job");
        assertThat(job.description()).isEqualTo("Export of job");
        assertThat(job.timeout()).isEqualTo(Duration.ofMinutes(90));
        assertThat(job.overlap()).isEqualTo(Job.Overlap.QUEUE);
        assertThat(job.catchUp()).isEqualTo(Job.CatchUp.LATEST);
        assertThat(result.out()).contains("catch_up_within none", "queue_ttl none", "coalesce schedule");
        assertThat(result.out()).contains("nice 10", "umask 027", "success_codes 0 3 24", "require host:web1");
        assertThat(command.argv()).containsExactly("/srv/app/export", "--to", "the archive");
        assertThat(command.user()).isEqualTo("app:staff");
        assertThat(command.workdir()).isEqualTo("/srv/app");
        assertThat(command.env()).containsEntry("A", "1").containsEntry("B", "two words");
        assertThat(imported.schedules().get(0).spread()).isEqualTo(Duration.ofMinutes(90));
        assertThat(croniq.fires(imported.schedules().get(0)))
                .startsWith(Instant.parse("2027-03-29T00:30:00Z"), Instant.parse("2027-03-30T00:30:00Z"));
        assertThat(result.err())
                .contains(
                        "9 lines: 3 carried over, 0 left to the unit, 2 without effect, 2 headings, 1 comment, 1 blank")
                .contains("17 lines: 12 carried over, 0 left to the unit, 2 without effect, 2 headings, 1 comment")
                .contains("systemctl disable --now job.timer");
    }

    /** The expected words are those that systemd 252 passes. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~ExecStart=printf [%%s] ${ONE} ${TWO} ${NONE}~       | [one][a  b][]
            ~ExecStart=printf [%%s] $TWO $NONE x$TWO x${ONE}y~   | [a][b][x$TWO][xoney]
            ~ExecStart=printf [%%s] $$ONE $${ONE} ${ONE:-z} a$~  | [$ONE][${ONE}][${ONE:-z}][a$]
            ~ExecStart=:printf [%%s] $ONE ${ONE}~                | [$ONE][${ONE}]
            ~ExecStart=printf [%%s] --o="a b" 'it\\'s' a\\.b ""~ | [--o=a b][it's][a\\.b][]
            ~ExecStart=printf [%%s] \\x41\\s\\101 \\; ";" 50% #~ | [A A][;][;][50%][#]
            ~ExecStart=printf [%%s] * > $$(id) `id` ${ONE}~      | [*][>][$(id)][`id`][one]
            ~ExecStart=printf a ; -false ; +printf b~            | ab
            ~ExecStart=-echo -n a\\\\tb~                         | a\\tb
            """)
    void aCommandGetsTheWordsThatSystemdGivesIt(String line, String printed) {
        Command command =
                command(migrate(DAILY, "[Service]\nType=oneshot\nEnvironment=ONE='one' \"TWO=a  b\" NONE=\n" + line));

        assertThat(CrontabCommands.execute(command, Map.of()).ok()).isEqualTo(printed);
    }

    @Test
    void commandsRunInOrderUntilOneFails() {
        Program.Result run = CrontabCommands.execute(command(migrate(DAILY, """
                [Service]
                Type=oneshot
                ExecStartPost=printf post
                ExecStart=sh -c 'printf main; exit 3'
                ExecStartPre=printf pre
                """)), Map.of());

        assertThat(run.out()).isEqualTo("premain");
        assertThat(run.exit()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PrivateTmp=true",
                "DynamicUser=yes",
                "SomeLaterSandbox=strict",
                "ExecCondition=/bin/check",
                "ExecStopPost=/bin/tidy",
                "Type=forking",
                "User=app\nExecStartPre=+/bin/prepare",
                "ExecStart=@/bin/a name",
                "ExecStart=/bin/a %H",
                "ExecStart=/bin/a ${INVOCATION_ID}",
                "EnvironmentFile=-/etc/default/job",
                "EnvironmentFile=/etc/job.env\nEnvironment=A=1",
                "EnvironmentFile=/etc/job.env\nExecStart=/bin/a $OPTIONS",
                "ExecStart=/bin/second\nTimeoutStartSec=5",
                "[Unit]\nConditionACPower=true",
                "[Unit]\nRequires=postgresql.service",
                "[Unit]\nOnFailure=mail@%n.service"
            })
    void whatARunnerCannotKeepIsLeftToTheUnit(String lines) {
        Program.Result result = migrate(DAILY, ONESHOT + lines + "\n");

        assertThat(command(result).command()).contains("u=job.service;", "systemctl start");
        assertThat(command(result).user()).isEqualTo("root");
        assertThat(result.err()).contains("starts job.service, for ");
    }

    @Test
    void aLoneFileOfVariablesIsReadByTheRunner() {
        assertThat(migrate(DAILY, ONESHOT + "EnvironmentFile=/etc/%p.env\n").ok())
                .contains("env_file /etc/job.env");
    }

    @ParameterizedTest
    @CsvSource({"oneshot, 0, start job.service", "oneshot, 1, start job.service", "simple, 1, start --wait job.service"
    })
    void aJobThatStartsAUnitReportsItsResultAndItsOutput(String type, int code, String call) throws IOException {
        Command command = command(migrate(DAILY, ONESHOT + "Type=%s\n".formatted(type), "--start-units"));

        Program.Result run = withFakeSystemd(
                command, "case $1 in start) exit %d;; show) echo Result=timeout;; esac".formatted(code));

        assertThat(run.exit()).isEqualTo(code);
        assertThat(run.out()).contains("journal of job.service");
        assertThat(run.err().contains("Result=timeout")).isEqualTo(code != 0);
        assertThat(Files.readAllLines(folder.resolve("calls"))).startsWith(call);
    }

    @Test
    void endingTheJobStopsItsUnit() throws IOException {
        Command command = command(migrate(DAILY, ONESHOT, "--start-units"));

        Program.Result run = withFakeSystemd(command, "[ $1 != start ] || kill -TERM $PPID $$");

        assertThat(run.exit()).isNotZero();
        assertThat(Files.readAllLines(folder.resolve("calls"))).startsWith("start job.service", "stop job.service");
    }

    @ParameterizedTest
    @CsvSource({
        "ConditionPathExists=/, 0, true",
        "ConditionPathExists=/no/such/file, 0, false",
        "AssertPathExists=/no/such/file, 1, false"
    })
    void theConditionsOfTheTimerItselfAreChecked(String check, int exit, boolean runs) {
        Program.Result run = CrontabCommands.execute(
                command(migrate(DAILY + "[Unit]\n" + check, "[Service]\nExecStart=echo the-work-ran")), Map.of());

        assertThat(run.exit()).isEqualTo(exit);
        assertThat(run.out().contains("the-work-ran")).isEqualTo(runs);
    }

    @Test
    void timesAfterABootOrARunBecomeSchedules() {
        Program.Result result = migrate(
                "[Timer]\nOnCalendar=hourly\nOnCalendar=\nOnBootSec=1\nOnUnitActiveSec=1d\nOnUnitInactiveSec=2min 30\n",
                "[Service]\nExecStart=echo ran");

        assertThat(croniq.compile(result.ok()).schedules())
                .extracting(ScheduleDefinition::expression)
                .containsExactly("on host_boot", "every 1d", "fixed_delay 150s");
        assertThat(result.out()).contains("queue_ttl 10m", "w=$((1 - ");
        assertThat(CrontabCommands.execute(command(result), Map.of()).ok()).isEqualTo("ran\n");
    }

    @Test
    void aCopyOfAHostIsReadAsItsSystemdReadsIt() throws IOException {
        String etc = "etc/systemd/system/";
        String lib = "usr/lib/systemd/system/";
        write(lib + "db-dump@.timer", DAILY);
        write(lib + "db-dump@.service", "[Service]\nType=oneshot\nExecStart=/bin/old\n");
        write(lib + "db-dump@.service.d/20-run.conf", "[Service]\nExecStart=/bin/hidden\n");
        write(etc + "db-dump@.service.d/20-run.conf", "[Service]\nExecStart=\nExecStart=/bin/dump %i %I %f %j %n\n");
        write(etc + "db-.service.d/30-who.conf", "[Service]\nUser=db\n");
        write(lib + "service.d/10-all.conf", "[Service]\nUser=nobody\nNice=5\n");
        write(lib + "service.d/15-box.conf", "[Service]\nPrivateTmp=yes\n");
        link(etc + "service.d/15-box.conf", "/dev/null");
        write(etc + "db-dump@srv-a\\x2db.timer.d/when.conf", "[Timer]\nOnCalendar=\nOnCalendar=Sun 04:00\n");
        link(etc + "timers.target.wants/db-dump@srv-a\\x2db.timer", "/" + lib + "db-dump@.timer");
        write(lib + "off.timer", DAILY);
        write(lib + "masked.timer", DAILY);
        link(etc + "masked.timer", "/dev/null");
        write("opt/app/linked.timer", DAILY + "Unit=other.service\n");
        write(etc + "other.service", ONESHOT);
        link(etc + "linked.timer", "/opt/app/linked.timer");
        link(lib + "timers.target.wants/linked.timer", "/opt/app/linked.timer");

        Program.Result result = croniq.migrate(
                folder.resolve(etc),
                folder.resolve(lib).toString(),
                folder.resolve(etc + "timers.target.wants").toString());
        Definitions imported = croniq.compile(result.ok());

        assertThat(imported.jobs())
                .extracting(Job::key)
                .containsExactly("web1:systemd:linked", "web1:systemd:db-dump-srv-a-b");
        Command dump = imported.jobs().get(1).command();
        assertThat(dump.argv())
                .containsExactly(
                        "/bin/dump", "srv-a\\x2db", "srv/a-b", "/srv/a-b", "dump", "db-dump@srv-a\\x2db.service");
        assertThat(dump.user()).isEqualTo("db");
        assertThat(imported.schedules().get(1).expression()).isEqualTo("oncalendar \"Sun 04:00\"");
        assertThat(result.out()).contains("nice 5");
        assertThat(result.err())
                .contains("off.timer: passed over, as it is not enabled", "masked.timer is masked")
                .contains("mask --now linked.timer", "disable --now 'db-dump@srv-a\\x2db.timer'");
    }

    @Test
    void aTemplateNeedsAnInstanceAndALoneServiceATimer() {
        write("a@.timer", DAILY);
        write("a@.service", "[Service]\nExecStart=/bin/a %i\n");
        write("lone.service", ONESHOT);

        assertThat(croniq.migrate(folder).err()).contains("a@NAME.timer", "lone.service: passed over");
        assertThat(command(croniq.migrate(folder, folder + "/a@one.timer")).argv())
                .containsExactly("/bin/a", "one");
    }

    @Test
    void aUsersUnitIsStartedInThatUsersManager() {
        write("home/ann/.config/systemd/user/sync.service", "[Service]\nType=oneshot\nExecStart=%h/bin/sync\n");
        Program.Result result = croniq.migrate(write("home/ann/.config/systemd/user/sync.timer", DAILY));

        assertThat(command(result).user()).isEqualTo("ann");
        assertThat(command(result).command()).contains("systemctl --user start");
        assertThat(result.err()).contains("web1:systemd-ann:sync", "enable-linger ann");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            OnCalendar=*-02-30               | never
            OnCalendar=hourly # often        | a line of its own
            oncalendar=hourly                | write OnCalendar=
            OnCalender=hourly                | no such setting
            OnBootSec=5 fortnights           | no unit of time
            Persistent=maybe                 | true or false
            WakeSystem=true                  | wake a host
            hourly                           | not Name=value
            """)
    void aBadLineOfATimerIsNamedAndTheRestIsImported(String line, String cause) {
        Program.Result result = migrate(DAILY + line + "\n", ONESHOT);

        assertThat(result.exit()).isOne();
        assertThat(result.err()).contains("job.timer:3: ", cause, "1 not carried over");
        assertThat(result.out()).contains("\n# " + line + "\n");
        assertThat(croniq.compile(result.out()).schedules()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ExecStart=/bin/date +%F                        | job.service:2: systemd knows no specifier %F
            ExecStart=/bin/a "b                            | job.service:2: a quote is not closed
            ExecStart=./a                                  | job.service:2: systemd takes a program by
            execstart=/bin/a                               | job.service:2: systemd ignores this name
            User=app                                       | has no ExecStart=
            ExecStart=/bin/a\\nExecStart=/bin/b            | only with Type=oneshot
            ExecStart=/bin/a\\nRemainAfterExit=yes         | would succeed and do nothing
            ExecStart=/bin/a\\nPrivateTmp=1\\n[Unit]\\nRefuseManualStart=yes | RefuseManualStart=
            """)
    void aServiceThatCannotRunGetsNoJobAndKeepsItsTimer(String lines, String cause) {
        Program.Result result = migrate(DAILY, "[Service]\n" + lines.replace("\\n", "\n"));

        assertThat(result.exit()).isOne();
        assertThat(result.err()).contains(cause, "should stay enabled").doesNotContain("systemctl disable");
        assertThat(croniq.compile(result.out()).jobs()).isEmpty();
    }

    @Test
    void aUnitThatWouldSwitchItsTimerOnAgainIsReported() {
        Program.Result result = migrate(DAILY, ONESHOT + "PrivateTmp=yes\n[Unit]\nWants=job.timer\n");

        assertThat(result.exit()).isOne();
        assertThat(result.err()).contains("job.service:6: each start of the unit would switch the timer on again");
    }

    @Test
    void aFileFromWindowsReadsLikeAnyOtherAndPasswordsAreNotRepeated() {
        String service = ONESHOT + "Environment=DB_PASSWORD=hunter22\nExecStart=/bin/a \\\n b\n";
        Program.Result clean = migrate(DAILY, service);

        assertThat(migrate("\uFEFF" + DAILY.replace("\n", "\r\n"), "\uFEFF" + service.replace("\n", "\r\n"))
                        .ok())
                .isEqualTo(clean.ok());
        assertThat(clean.err())
                .contains("job.service:4: DB_PASSWORD looks like a password")
                .doesNotContain("hunter22");
    }

    @Test
    void anImportedTimerCanGoBackAsACrontab() {
        Path file = write(
                "Croniqfile",
                migrate("[Timer]\nOnCalendar=Sun *-*-* 03:10\n", ONESHOT).ok());

        assertThat(croniq.run("export", "--crontab", file.toString(), "--timezone", "Europe/Vienna")
                        .ok())
                .contains("10 3 * * 0 root cd / || exit; /bin/work");
    }

    private Program.Result withFakeSystemd(Command command, String systemctl) {
        List<Path> programs = List.of(
                write("bin/systemctl", "#!/bin/sh\necho \"$*\" >>'%s/calls'\n%s\n".formatted(folder, systemctl)),
                write("bin/journalctl", "#!/bin/sh\necho journal of $2\n"));
        programs.forEach(
                program -> assertThat(program.toFile().setExecutable(true)).isTrue());
        assertThat(command.env()).isNullOrEmpty();
        return CrontabCommands.execute(command, Map.of("PATH", folder.resolve("bin") + ":/usr/bin:/bin"));
    }

    private Command command(Program.Result result) {
        return croniq.compile(result.ok()).jobs().get(0).command();
    }

    private Program.Result migrate(String timer, String service, String... options) {
        write("job.service", service);
        return croniq.migrate(write("job.timer", timer), options);
    }

    private Path write(String name, String text) {
        return new Product(folder).write(name, text);
    }

    private void link(String name, String target) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.createSymbolicLink(folder.resolve(name), Path.of(target));
    }
}
