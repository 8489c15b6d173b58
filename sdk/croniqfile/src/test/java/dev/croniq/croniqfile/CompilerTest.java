package dev.croniq.croniqfile;

import static dev.croniq.croniqfile.Loads.job;
import static dev.croniq.croniqfile.Loads.load;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.CommandBuilder;
import dev.croniq.plugin.model.DeadLetterPolicy;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.RetryPolicy;
import dev.croniq.plugin.model.Routing;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompilerTest {
    @Test
    void aBareJobHasTheBuiltInDefaults() {
        assertThat(job("")).isEqualTo(Job.named("a:b"));
    }

    @Test
    void everyJobDirectiveReachesTheJob() {
        Job job = job("""
                description "Café \\"x\\"\\n"; tags a "k=v"; tags a b
                metadata { region eu; "odd key" "" }
                timeout 4 hours; catch_up latest; queue_ttl 1h30m; max_queue_depth 3; keep_last 7
                priority high; max_concurrent 2; coalesce schedule; run_on_register; paused
                retry linear { max_attempts 4; base 10s; step 20s; cap 5m; delay 90; jitter 0.5 }
                dead_letter { enabled no; retention 0; operator_hint "Look"; replay_max_age 2d }
                runner { require x; require y; prefer p; exclude e; sticky; id host-1 }
                """);

        assertThat(job)
                .isEqualTo(Job.named("a:b")
                        .with()
                        .stated(List.of("catch_up", "max_retries", "timeout"))
                        .description("Café \"x\"\n")
                        .tags(List.of("a", "k=v", "b"))
                        .metadata(Map.of("region", "eu", "odd key", ""))
                        .routing(new Routing(List.of("x", "y"), List.of("p"), List.of("e"), true, "host-1", false))
                        .mode(Job.Mode.QUEUED)
                        .timeout(Duration.ofHours(4))
                        .retry(new RetryPolicy(
                                RetryPolicy.Strategy.LINEAR,
                                4,
                                Duration.ofSeconds(10),
                                Duration.ofMinutes(5),
                                Duration.ofSeconds(20),
                                Duration.ofSeconds(90),
                                0.5))
                        .deadLetter(new DeadLetterPolicy(false, Duration.ZERO, "Look", Duration.ofDays(2)))
                        .catchUp(Job.CatchUp.LATEST)
                        .queueTtl(Duration.ofMinutes(90))
                        .maxQueueDepth(3)
                        .maxConcurrent(2)
                        .coalesce(Job.Coalesce.TRIGGERS_AND_FIRES)
                        .priority(Job.Priority.HIGH)
                        .keepLast(7)
                        .runOnRegister(true)
                        .startsPaused(true)
                        .build());
        assertThat(job("singleton").overlap()).isEqualTo(Job.Overlap.QUEUE);
        assertThat(job("overlap replace").overlap()).isEqualTo(Job.Overlap.REPLACE);
        assertThat(job("coalesce").coalesce()).isEqualTo(Job.Coalesce.TRIGGERS);
        assertThat(job("timeout 1m; timeout none").timeout()).isZero();
    }

    @Test
    void runnerBlocksBecomeCommands() {
        assertThat(job("runner shell { command \"a | b\"; shell /bin/bash; stdin \"x\\n\"; env { K v }; user u }")
                        .command())
                .isEqualTo(Command.shell("a | b")
                        .withShell("/bin/bash")
                        .withStdin("x\n")
                        .withEnv(Map.of("K", "v"))
                        .withUser("u"));
        assertThat(job("runner exec { args cp ../a \"\" a..b; workdir /srv; success_codes 0 24 }")
                        .command())
                .isEqualTo(CommandBuilder.builder()
                        .kind(Command.Kind.EXEC)
                        .argv(List.of("cp", "../a", "", "a..b"))
                        .workdir("/srv")
                        .successCodes(List.of(0, 24))
                        .build());
        assertThat(job("runner shell { command a; env_file /etc/a.env; nice -5; umask 027; memory_limit 1.5 GB }")
                        .command())
                .isEqualTo(Command.shell("a")
                        .withEnvFile("/etc/a.env")
                        .withNice(-5)
                        .withUmask("027")
                        .withMemoryLimit("1.5 GB"));
    }

    @Test
    void eachScheduleGetsAnIdItsOptionsAndWhatTheJobSaysAnywhere() {
        Definitions definitions = load("""
                job a:b {
                  every Mon .. "Fri" at 05:45 { calendar c; if_closed next; timezone Europe/Oslo; spread none }
                  cron "0 6 13 * 5" { days both; not_before 2030-01-01T01:00:00+01:00; not_after 2040-01-01T00:00:00Z }
                  timezone Asia/Tokyo; window "04:00".."22:00"; spread 5m; concurrency_group g
                }
                calendar c { include weekly weekday; exclude annual 01-01 }
                concurrency_group g { max_concurrent 2 }
                """).definitions();

        assertThat(definitions.schedules())
                .containsExactly(
                        ScheduleDefinition.of("dsl:a:b", "a:b", "every Mon..Fri at 05:45")
                                .withCalendar("c")
                                .withIfClosed(ScheduleDefinition.IfClosed.NEXT)
                                .withTimezone(ZoneId.of("Europe/Oslo"))
                                .withWindow("04:00..22:00"),
                        ScheduleDefinition.of("dsl:a:b#2", "a:b", "cron \"0 6 13 * 5\"")
                                .withDaysBoth(true)
                                .withNotBefore(Instant.parse("2030-01-01T00:00:00Z"))
                                .withNotAfter(Instant.parse("2040-01-01T00:00:00Z"))
                                .withTimezone(ZoneId.of("Asia/Tokyo"))
                                .withSpread(Duration.ofMinutes(5))
                                .withWindow("04:00..22:00"));
        assertThat(definitions.calendars())
                .containsExactly(
                        new CalendarDefinition("dsl:c", "c", null, "include weekly weekday\nexclude annual 01-01"));
        assertThat(definitions.groups()).isEqualTo(Map.of("g", 2));
        assertThat(definitions.jobs().get(0).group()).isEqualTo("g");
    }

    @Test
    void defaultsAddUpAndReachOnlyWhatFollows() {
        Croniqfile file = load("""
                job a:first { disabled }
                defaults { timeout 1m; retry fixed { delay 9s } }
                defaults { priority low; timezone Asia/Tokyo }
                calendar c { include weekly mon }
                job a:second { disabled; retry { max_attempts 8 } }
                """);

        RetryPolicy merged = Job.named("")
                .retry()
                .withStrategy(RetryPolicy.Strategy.FIXED)
                .withDelay(Duration.ofSeconds(9))
                .withMaxAttempts(8);
        assertThat(file.definitions().jobs())
                .containsExactly(
                        Job.named("a:first"),
                        Job.named("a:second")
                                .withStated(List.of("max_retries", "timeout"))
                                .withTimeout(Duration.ofMinutes(1))
                                .withPriority(Job.Priority.LOW)
                                .withRetry(merged));
        assertThat(file.definitions().calendars().get(0).timezone()).isEqualTo(ZoneId.of("Asia/Tokyo"));
        assertThat(file.warnings())
                .singleElement()
                .extracting(Diagnostic::message)
                .asString()
                .contains("do not reach");
    }

    @ParameterizedTest
    @CsvSource({
        "'', 1",
        "retry { base 1s }, 1",
        "retry fixed, 3",
        "retry { max_attempts 5 }, 5",
        "retry none { max_attempts 5 }, 1"
    })
    void aJobCanRetryThoughItsDefaultsDoNot(String directive, int attempts) {
        Job job = load("defaults { retry none }\njob a:b { disabled; " + directive + " }")
                .definitions()
                .jobs()
                .get(0);

        assertThat(job.retry().maxAttempts()).isEqualTo(attempts);
    }

    @ParameterizedTest
    @CsvSource({
        "every 1h, EPHEMERAL",
        "queued every 1h, QUEUED",
        "ephemeral every 1h; execution_mode queued, QUEUED",
    })
    void theModeComesFromTheDirectiveThenThePrefixThenTheDefaults(String body, Job.Mode mode) {
        Croniqfile file = load("defaults { execution_mode ephemeral }\njob a:b { " + body + " }");

        assertThat(file.definitions().jobs().get(0).mode()).isEqualTo(mode);
    }

    @Test
    void settingsAreTypedAndNullWhenUnset() {
        assertThat(load("").settings()).isEqualTo(Settings.UNSET);
        assertThat(load("observability { metrics {} }").settings())
                .isEqualTo(Settings.UNSET.withMetricsListen(":9900"));
        assertThat(load("""
                server { listen "[::1]:80"; data_dir /d; db sqlite; app_url https://x.example; execution_retention off; log_retention 7d; log_total_size 1024 MB }
                pull_api { lease_ttl 90; trigger_dedup_window 1h; runner_identity_binding off }
                observability { log { level DEBUG; format json; output stdout }; metrics { listen :1; path /m } }
                policy { dsl_adopt_on_mutate false; strict_calendars true }
                """).settings())
                .isEqualTo(new Settings(
                        "[::1]:80",
                        "/d",
                        "sqlite",
                        "https://x.example",
                        Duration.ZERO,
                        Duration.ofDays(7),
                        "1GiB",
                        Duration.ofSeconds(90),
                        Duration.ofHours(1),
                        false,
                        "debug",
                        "json",
                        "stdout",
                        ":1",
                        "/m"));
    }

    @Test
    void keywordsWorkInAnyCaseAndNamesKeepTheirs() {
        Job job =
                load("JOB Büro:Größe { EPHEMERAL EVERY MONDAY AT 06:00; Timeout NONE; RUNNER Shell { Command X; ENV { Path Y } } }")
                        .definitions()
                        .jobs()
                        .get(0);

        assertThat(job)
                .isEqualTo(Job.named("Büro:Größe")
                        .withStated(List.of("timeout"))
                        .withCatchUp(Job.CatchUp.LATEST)
                        .withRetry(Job.named("").retry().withMaxAttempts(1))
                        .withMode(Job.Mode.EPHEMERAL)
                        .withTimeout(Duration.ZERO)
                        .withCommand(Command.shell("X").withEnv(Map.of("Path", "Y"))));
    }

    @Test
    void aWarningAboutManyJobsIsGivenOnce() {
        Croniqfile file = load("job a:a { every day at 01:00 }\njob a:b { cron \"0 1 * * *\" }\njob a:c { every 1h }");

        assertThat(file.warnings())
                .extracting(Diagnostic::summary)
                .containsExactly(
                        "Croniqfile:1:11: this schedule has no time zone, so it runs in UTC (here and in 1 more place)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            job a:b { every 5s } | under 30 seconds
            job a:b { cron "0 0 */10 * 1" { timezone UTC } } | Linux
            job a:b { disabled; retry { base 5m } } | since 'cap' is below 'base'
            job a:b { disabled; retry { jitter 25 } } | within 0 and 1
            job a:b { disabled; runner shell { command "curl {env.URL}" } } | inside quotes is plain text
            pull_api { auth old-secret } | has no effect
            calendar c { include weekly mon } | no time zone
            """)
    void whatIsAllowedButDoubtfulGetsAWarning(String text, String warning) {
        assertThat(load(text).warnings()).anyMatch(found -> found.message().contains(warning));
    }

    @Test
    void aScheduleThatStandsTwiceCountsOnce() {
        Croniqfile file = load("job a:b { every 1 hour; every 1 hour { timezone UTC }; every 2 hours }");

        assertThat(file.definitions().schedules())
                .extracting(ScheduleDefinition::id)
                .containsExactly("dsl:a:b", "dsl:a:b#3");
        assertThat(file.warnings())
                .singleElement()
                .extracting(Diagnostic::message)
                .asString()
                .contains("counts once");
    }

    @Test
    void aValueThatACommentCutsShortGetsAWarning() {
        assertThat(load("vars {\nA abc#def\nB abc #def\n}").warnings())
                .extracting(Diagnostic::summary)
                .containsExactly("Croniqfile:2:6: this '#' ends the value and starts a comment");
    }

    @Test
    void changesNameTheJobsThatDifferAlsoThroughACalendarOrAGroup() {
        String text = """
                calendar c { include weekly %s }
                concurrency_group g { max_concurrent %s }
                job a:same { disabled }
                job a:calendar { every 1h { calendar c } }
                job a:group { disabled; concurrency_group g }
                job a:times { every %sh }
                job a:%s { disabled }
                """;
        Definitions before = load(text.formatted("mon", 1, 1, "old")).definitions();
        Definitions after = load(text.formatted("tue", 2, 2, "new")).definitions();

        assertThat(Changes.between(before, after))
                .isEqualTo(new Changes(
                        List.of("a:new"), List.of("a:old"), List.of("a:calendar", "a:group", "a:times"), 5));
        assertThat(Changes.between(before, before).isEmpty()).isTrue();
    }
}
