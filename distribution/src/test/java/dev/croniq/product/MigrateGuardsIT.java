package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Job;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an import refuses, points out, and keeps from harm. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MigrateGuardsIT {
    private final CrontabCommands croniq = new CrontabCommands();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0 19-7 * * * /bin/x | runs backwards",
                "5/10 * * * * /bin/x | refuses the step",
                "61 * * * * /bin/x | 0 to 59",
                "0 0 30 2 * /bin/x | never",
                "0 0 * * * | then a command",
                "0 0 * * /bin/x now | weekday",
                "0\u00a00 * * * /bin/x y | U+00A0",
                "@dayly /bin/x | @daily",
                "export A=1 | 'export'",
                "--verbose | continued lines",
                "7 10 cron.weekly run-parts /etc/cron.weekly | anacrontab",
                "@monthly 15 cron.monthly run-parts /etc/cron.monthly | anacrontab",
            })
    void aBadLineIsNamedAndKeptAndTheOthersAreImported(String line, String cause) {
        Program.Result result = migrate("0 1 * * * /bin/good\n" + line + "\n");

        assertThat(result.exit()).isOne();
        assertThat(result.err()).contains("tab:2: ", cause, "2 lines: 1 job", "1 not carried over");
        assertThat(result.out()).contains("\n# " + line + "\n");
        assertThat(croniq.compile(result.out()).jobs()).hasSize(1);
    }

    @Test
    void aJobIsNotImportedWithAVariableOrZoneThatCannotBeRead() throws IOException {
        Path latin1 = Files.write(
                folder.resolve("latin1"),
                "# Müller\n0 1 * * * /bin/a\nNAME=Müller\n0 2 * * * /bin/b\n".getBytes(StandardCharsets.ISO_8859_1));
        Program.Result result = croniq.migrate(latin1);

        assertThat(result.err()).contains("latin1:3: it is not UTF-8", "latin1:4: one of its variables");
        assertThat(croniq.compile(result.out()).jobs()).hasSize(1);
        assertThat(migrate("CRON_TZ=Mars/Base\n0 1 * * * /bin/a\n").err()).contains("tab:2", "Mars/Base");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0 1 * * * deploy /srv/run | --format",
                "0 1 * * * root /bin/a\\n0 2 * * * /bin/b | --format",
                "0 5 * * * * /bin/a | --dialect",
                "MAILTO=a\\n40 5 * * 0 * /bin/a | --dialect",
            })
    void whereTheTextDoesNotTellItAsksForTheFlag(String crontab, String flag) {
        Program.Result result = migrate(crontab.replace("\\n", "\n") + "\n");

        assertThat(result.exit()).isOne();
        assertThat(result.err()).contains("give " + flag);
        assertThat(result.out()).isEmpty();
    }

    @Test
    void mistakesAndPasswordsArePointedOutAndNotRepeated() {
        Program.Result result = migrate("""
                PGPASSWORD=hunter2
                PATH=$PATH:/opt
                0 1 * * * tar czf /b/$(date +%F).tgz /etc
                0 2 * * * mysqldump -u app -phunter2 shop
                0 3 * * * curl https://app:hunter2@example.com/hunter2
                """);

        assertThat(result.exit()).isZero();
        assertThat(result.err())
                .contains("tab:1: PGPASSWORD looks like a password", "tab:2: cron expands nothing")
                .contains("tab:3: a bare % cuts", "tab:4: the command holds", "tab:5: the command holds")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            /bin/sh   ; job.sh &2>/dev/null              ; true
            /bin/bash ; job.sh >/dev/null &2>1           ; true
            /bin/bash ; job.sh & >/dev/null              ; true
            /bin/sh   ; job.sh &>/dev/null               ; true
            /bin/sh   ; job.sh >/dev/null 2&>1           ; true
            /bin/bash ; job.sh &>>/tmp/log               ; false
            /bin/sh   ; job.sh >/dev/null 2>&1           ; false
            /bin/sh   ; job.sh 2>&1>log && >done         ; false
            /bin/sh   ; bash -c "job.sh &>/dev/null"     ; false
            """)
    void aRedirectionThatBackgroundsIsPointedOut(String shell, String command, boolean backgrounds) {
        assertThat(migrate("SHELL=%s\n@daily %s\n".formatted(shell, command))
                        .err()
                        .contains("in the background"))
                .isEqualTo(backgrounds);
    }

    @Test
    void aFaultyMailtoCostsTheMailAndNoJob() {
        Program.Result result = migrate("MAILTO=ops HOME=/\n0 1 * * * /bin/a\n*/90 * * * * /bin/b\n");

        assertThat(croniq.compile(result.ok()).jobs()).hasSize(2);
        assertThat(result.err())
                .contains(
                        "tab:1: a line sets one variable",
                        "tab:2: its output is mailed to nobody",
                        "'every 90 minutes'");
    }

    @Test
    void aUsersCrontabInTheSystemsPlaceIsToldItsFlag() {
        Path file = new Product(folder).write("etc/crontab", "0 1 * * * /bin/a\n");

        assertThat(croniq.migrate(file).err()).contains("--format user");
        assertThat(croniq.compile(croniq.migrate(file, "--format", "user").ok()).jobs())
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "# m h  dom mon dow   command",
                "#min\thour\tday\tmonth\tweekday\tcommand",
                "# Minute Hour Day of Month Month Day of the Week Command\n# (0-59) (0-23) (1-31) (1-12 or Jan-Dec) (0-6)",
                "## MIN | HOUR | DOM | MON | DOW | USER | CMD"
            })
    void aColumnHeaderIsNoDescription(String header) {
        String crontab =
                "%1$s\n@daily /bin/a\n%1$s\n# Minutes of the day to the board\n@daily /bin/b\n".formatted(header);

        assertThat(croniq.compile(migrate(crontab).ok()).jobs())
                .extracting(Job::description)
                .containsExactly(null, "Minutes of the day to the board");
    }

    @Test
    void theOutputsForSeveralHostsLoadTogetherAndNoneIsOverwrittenUnasked() throws IOException {
        String sample = MigrateIT.SAMPLES.resolve("shop-web.crontab").toString();
        for (String host : List.of("web1", "web2", "any")) {
            croniq.run("migrate", sample, "--host", host, "-o", folder + "/hosts/" + host + ".croniq")
                    .ok();
        }
        Path root = Files.writeString(folder.resolve("Croniqfile"), "import hosts/*.croniq\n");

        assertThat(croniq.language().compile(root).definitions().jobs())
                .hasSize(21)
                .filteredOn(job -> job.routing().require().isEmpty())
                .hasSize(7);
        assertThat(croniq.run("migrate", sample, "-o", root.toString()).err()).contains("--force");
        assertThat(root).hasContent("import hosts/*.croniq");
    }

    @Test
    void anOutputThatHoldsAPasswordIsClosedToOtherUsers() throws IOException {
        Path out = folder.resolve("out");
        migrate("API_TOKEN=hunter2\n@daily /bin/x\n", "-o", out.toString()).ok();

        assertThat(Files.getPosixFilePermissions(out)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void aCrontabPastALimitIsRefused() {
        assertThat(migrate("@daily " + "x".repeat(10_000)).err()).contains("tab:1 is longer than");
        assertThat(migrate("A=1\n@daily /x\n".repeat(2_000)).err()).contains("8 MiB");
        assertThat(migrate("#\n".repeat(600_000)).err()).contains("1 MiB");
    }

    private Program.Result migrate(String crontab, String... options) {
        return croniq.migrate(new Product(folder).write("tab", crontab), options);
    }
}
