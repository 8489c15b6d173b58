package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Definitions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ExportIT {
    private final CrontabCommands croniq = new CrontabCommands();

    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource("dev.croniq.product.MigrateIT#samples")
    void anImportComesBackWithItsTimesAndCommands(String sample) throws IOException {
        String croniqfile = croniq.migrate(MigrateIT.SAMPLES.resolve(sample)).ok();
        Definitions before = croniq.compile(croniqfile);
        Definitions after = importedAgain(export(croniqfile).ok());

        assertThat(after.jobs()).hasSameSizeAs(before.jobs());
        for (int i = 0; i < before.jobs().size(); i++) {
            Command command = before.jobs().get(i).command();
            Command again = after.jobs().get(i).command();
            assertThat(again)
                    .usingRecursiveComparison()
                    .ignoringFields("env", "shell")
                    .isEqualTo(command);
            assertThat(again.env()).containsAllEntriesOf(command.env());
            assertThat(croniq.fires(after.schedules().get(i)))
                    .isEqualTo(croniq.fires(before.schedules().get(i)));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "every 20 minutes",
                "every 1 hour",
                "every 6 hours",
                "every 1 day",
                "every tue thu at 02:30",
                "cron \"0 0 */10 * 1\"",
                "cron \"0 0 */10 * 1\" { days both }",
                "cron \"0 0 13 * fri-sun\" { days both }",
                "cron \"0-59/30 0-23 * * *\"",
                "cron \"*/30,7 2 * * *\"",
                "cron \"5/10 22-2 * NOV-FEB *\"",
                "cron \"0 H H * * *\"",
            })
    void aScheduleKeepsItsFiresThroughClockChanges(String schedule) throws IOException {
        String croniqfile = "job a:b { %s; timezone Europe/Vienna; runner shell { command x } }".formatted(schedule);

        assertThat(croniq.fires(
                        importedAgain(export(croniqfile).ok()).schedules().get(0)))
                .isEqualTo(croniq.fires(croniq.compile(croniqfile).schedules().get(0)));
    }

    @Test
    void whatCronCannotExpressIsNamed() throws IOException {

        Program.Result result = export("""
                defaults { timezone Europe/Vienna }
                job a:first { every day at 01:00; timeout 5m; retry fixed; runner exec { args echo "50%" "it's"; workdir /srv; env { A 1 } } }
                job a:second { every day at 02:00; timeout none; runner shell { command b } }
                job a:often { every 7 minutes; runner shell { command c } }
                job a:gated { every 1 hour; window 01:00..03:00; runner shell { command c } }
                job a:java { every 1 hour }
                job a:lines { every 1 hour; runner shell { command "a\\nb"; env { LEAK 1 } } }
                """);

        assertThat(result.exit()).isOne();
        assertThat(result.out().lines().filter(line -> line.matches("[^#].*")))
                .containsExactly(
                        "A=1",
                        "PATH=" + MigrateIT.PATH,
                        "0 1 * * * root cd /srv || exit; echo '50\\%' 'it'\\''s'",
                        "0 2 * * * root unset A; b");
        assertThat(result.err())
                .contains("a:first: cron cannot express its timeout; its retries", "a:often: cron has no interval")
                .contains("a:gated: cron has no calendars", "a:java: it has no command", "a:lines: a crontab line")
                .contains("Exported 2 of")
                .doesNotContain("a:second");
    }

    @Test
    void secretsAreCarriedInAClosedFileAndReachNoOtherJob() throws IOException {
        Files.writeString(folder.resolve("token"), "hunter2");
        Path out = Files.writeString(folder.resolve("out"), "an earlier export");
        Files.setPosixFilePermissions(out, PosixFilePermissions.fromString("rw-r--r--"));
        Program.Result result = export("""
                job a:env { every 1 hour; runner shell { command d; env { T {file.token} } } }
                job a:other { every 1 hour; runner shell { command e; user guest } }
                job a:args { every 1 hour; runner exec { args login {file.token} } }
                """, "-o", out.toString(), "--force");

        result.ok();
        assertThat(Files.readAllLines(out))
                .containsSubsequence(
                        "T=hunter2",
                        "0 * * * * root d",
                        "T=\"\"",
                        "0 * * * * guest unset T; e",
                        "0 * * * * root unset T; login hunter2");
        assertThat(Files.getPosixFilePermissions(out)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(result.err())
                .contains("a:env: its secrets", "cron will also log")
                .doesNotContain("hunter2", "a:other");
    }

    @Test
    void oneCrontabNeverGetsTheJobsOfTwoHosts() throws IOException {
        String croniqfile = """
                job a:a { every 1 hour; runner { require host:a }; runner shell { command one; user app } }
                job b:b { every 1 hour; runner { require host:b }; runner shell { command two; user app } }
                """;

        assertThat(export(croniqfile).err()).contains("several hosts (a, b)");
        assertThat(export(croniqfile, "--host", "b", "--user", "app").ok())
                .endsWith(".\n\nPATH=%s\n0 * * * * two\n".formatted(MigrateIT.PATH));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "runner shell { command two; env { T {env.UNSET} } }",
                "runner shell { command {vars.TOKEN} }",
                "runner exec { args login {file./no/such/file} }",
                "runner shell { command two; user {$UNSET} }",
                "timezone {env.UNSET}; runner shell { command two }"
            })
    void onlyTheChosenJobsNeedTheValuesOfTheirPlaceholders(String settings) throws IOException {
        String croniqfile = """
                vars { TOKEN {env.UNSET} }
                server { db {env.UNSET} }
                job a:a { every 1 hour; runner { require host:a }; runner shell { command one } }
                job b:b { every 1 hour; runner { require host:b }; %s }
                """.formatted(settings);

        assertThat(export(croniqfile, "--host", "a").ok()).endsWith("0 * * * * root one\n");
        assertRefusedForAPlaceholder(export(croniqfile, "--host", "b"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "job b:b { every 1 hour; runner { require {env.UNSET} }; runner shell { command two; user app } }",
                "job b:b { every 1 hour; runner { require host:a }; runner shell { command two; user {env.UNSET} } }",
                "defaults { timezone {env.UNSET} }"
            })
    void aPlaceholderThatMayConcernTheChosenJobsIsNeeded(String block) throws IOException {
        String chosen = "job a:a { every 1 hour; runner { require host:a }; runner shell { command one; user app } }";

        assertRefusedForAPlaceholder(export(block + "\n" + chosen, "--host", "a", "--user", "app"));
    }

    private static void assertRefusedForAPlaceholder(Program.Result result) {
        assertThat(result.exit()).isOne();
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).containsAnyOf("'UNSET' is not set", "cannot read '/no/such/file'");
    }

    private Definitions importedAgain(String crontab) throws IOException {
        return croniq.compile(croniq.migrate(Files.writeString(folder.resolve("tab"), crontab), "--format", "system")
                .ok());
    }

    private Program.Result export(String croniqfile, String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("Croniqfile"), croniqfile);
        return croniq.run(Stream.concat(
                        Stream.of("export", "--crontab", file.toString(), "--timezone", "Europe/Vienna"),
                        Stream.of(options))
                .toArray(String[]::new));
    }
}
