package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an imported anacrontab means. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MigrateAnacronIT {
    private final CrontabCommands croniq = new CrontabCommands();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "1 5,        '',                     2027-03-27T06:35:00Z, 2027-03-28T05:35:00Z",
        "7 25,       START_HOURS_RANGE=3-22, 2027-03-30T01:25:00Z, 2027-04-06T01:25:00Z",
        "3 70,       PREFERRED_HOUR=5,       2027-03-29T03:10:00Z, 2027-04-01T03:10:00Z",
        "@monthly 0, '',                     2027-04-23T05:30:00Z, 2027-05-23T05:30:00Z",
        "@yearly 0,  '',                     2028-03-23T06:30:00Z, 2029-03-23T06:30:00Z"
    })
    void aPeriodGoesOnFromTheLastRun(String fields, String variable, Instant first, Instant second) {
        new Product(folder).write("var/spool/anacron/tidy", "20270323\n");

        Definitions imported = croniq.compile(migrate("etc/anacrontab", fields + " tidy /bin/tidy\n" + variable)
                .ok());

        assertThat(croniq.fires(imported.schedules().get(0))).startsWith(first, second);
    }

    @Test
    void jobsBehaveAsUnderAnacron() {
        Program.Result result = migrate("tab", """
                # Nightly \\
                and weekly
                RANDOM_DELAY=45
                MAILTO=ops@example.com
                A = "x"

                1\t5\tcron.daily\techo 50% 'a\\b' "[$A]" one\\
                two
                @weekly 10 Backup /bin/backup
                """);
        Definitions imported = croniq.compile(result.ok());
        Job daily = imported.jobs().get(0);

        assertThat(imported.jobs())
                .extracting(Job::key)
                .containsExactly("web1:anacron:cron-daily", "web1:anacron:backup");
        assertThat(imported.jobs()).extracting(Job::group).containsOnly("web1:anacron");
        assertThat(CrontabCommands.execute(daily.command(), Map.of()).ok()).isEqualTo("50% ab [ \"x\"] one two\n");
        assertThat(daily.command().user()).isEqualTo("root");
        assertThat(daily.overlap()).isEqualTo(Job.Overlap.SKIP);
        assertThat(imported.schedules().get(0).spread()).isEqualTo(Duration.ofMinutes(45));
        assertThat(result.out())
                .contains("catch_up latest", "catch_up_within none", "queue_ttl none", "ops@example.com");
        assertThat(result.err())
                .contains("9 lines: 2 jobs, 3 variables, 1 comment, 2 continued, 1 blank, 0 not carried over")
                .contains("tab:5: the quotes and spaces", "tab:7: anacron drops every backslash")
                .contains("tab:9: var/spool/anacron does not tell");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1 5 /bin/nameless now | a name with no slash",
                "@hourly 5 a /bin/a | the named periods",
                "0 5 a /bin/a | a period of 0",
                "1 99999999999 a /bin/a | out of range",
                "START_HOURS_RANGE=22-3 | a later one",
            })
    void aBadLineIsNamedAndKeptAndTheOthersAreImported(String line, String cause) {
        Program.Result result = migrate("anacrontab", "1 0 good /bin/good\r\n" + line + "\r\n");

        assertThat(result.exit()).isOne();
        assertThat(result.err()).contains("anacrontab:2: ", cause, "2 lines: 1 job, 0 variables", "1 not carried over");
        assertThat(result.out()).contains("\n# " + line + "\n");
        assertThat(croniq.compile(result.out()).jobs()).hasSize(1);
    }

    private Program.Result migrate(String name, String text) {
        return croniq.migrate(new Product(folder).write(name, text));
    }
}
