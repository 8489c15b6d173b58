package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an imported Kubernetes CronJob means. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MigrateCronJobsIT {
    private static final String REPORT = """
            apiVersion: batch/v1
            kind: CronJob
            metadata:
              name: report
              namespace: shop
            spec:
              schedule: "30 6 */10 * 1"
              timeZone: America/New_York
              concurrencyPolicy: Forbid
              startingDeadlineSeconds: 300
              suspend: false
              jobTemplate:
                spec:
                  activeDeadlineSeconds: 1800
                  backoffLimit: 2
                  template:
                    spec:
                      restartPolicy: Never
                      securityContext: {runAsUser: 1000, runAsGroup: 50}
                      containers:
                      - name: main
                        image: shop/report:3
                        workingDir: /srv
                        resources: {limits: {memory: 1G, cpu: 500m}}
                        command: [printf, "[%s]"]
                        args: [$(DAY), $$(DAY), $(date)]
                        env:
                        - {name: DAY, value: "0123"}
            """;
    private static final String JSON = """
            {
            \t"kind": "CronJob", "metadata": {"name": "%s"},
            \t"spec": {"schedule": "*\\/5 * * * *", "jobTemplate": {"spec": {"template": {}}}}
            }""";

    private final CrontabCommands croniq = new CrontabCommands();

    @TempDir
    Path folder;

    @Test
    void aCronJobIsWatchedUnlessItIsToBeRun() {
        Program.Result result = migrate(REPORT);
        Definitions imported = croniq.compile(result.ok());

        assertThat(imported.jobs()).extracting(Job::key).containsExactly("k8s:shop:report");
        assertThat(imported.jobs().get(0).command()).isNull();
        assertThat(result.out()).contains("grace 35m").doesNotContain("paused");
        // Either day field is enough, as under robfig/cron: a Monday, the 31st, and the 1st.
        assertThat(croniq.fires(imported.schedules().get(0)))
                .startsWith(
                        Instant.parse("2027-03-29T10:30:00Z"),
                        Instant.parse("2027-03-31T10:30:00Z"),
                        Instant.parse("2027-04-01T10:30:00Z"));
        assertThat(result.err())
                .contains("28 lines: 1 job", "concurrencyPolicy (line 9), jobTemplate (line 12)", "ping-url")
                .doesNotContain("days both");
    }

    @Test
    void aCronJobThatIsRunKeepsItsCommandAndItsRules() {
        Program.Result result = run(REPORT);
        Job job = croniq.compile(result.ok()).jobs().get(0);

        assertThat(job.key()).isEqualTo("web1:shop:report");
        assertThat(job.overlap()).isEqualTo(Job.Overlap.SKIP);
        assertThat(job.timeout()).isEqualTo(Duration.ofMinutes(30));
        assertThat(job.retry().maxAttempts()).isEqualTo(3);
        assertThat(job.catchUpWithin()).isEqualTo(Duration.ofMinutes(5));
        assertThat(job.command().user()).isEqualTo("1000:50");
        assertThat(job.command().workdir()).isEqualTo("/srv");
        assertThat(job.command().argv()).containsExactly("printf", "[%s]", "0123", "$(DAY)", "$(date)");
        assertThat(result.out()).contains("memory_limit 954MiB").doesNotContain("paused");
        assertThat(result.err()).contains("image (line 22), cpu (line 24)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            suspend: false             | suspend: true                | paused
            Forbid                     | Replace                      | overlap replace
            Forbid                     | Allow                        | overlap allow
            backoffLimit: 2            | backoffLimit: 0              | retry none
            backoffLimit: 2            | completions: 1               | max_attempts 7
            timeZone: America/New_York | failedJobsHistoryLimit: 1    | timezone UTC
            30 6 */10 * 1              | @weekly                      | cron "@weekly"
            """)
    void aFieldHasItsCounterpart(String old, String now, String directive) {
        assertThat(run(REPORT.replace(old, now)).ok()).contains(directive);
    }

    @Test
    void aZoneMayStandInTheScheduleOrComeFromTheOption() {
        String zoneless = REPORT.replace("timeZone: America/New_York", "");

        assertThat(migrate(zoneless, "--timezone", "Asia/Tokyo").ok()).contains("timezone Asia/Tokyo");
        assertThat(migrate(zoneless.replace("\"30 6", "\"CRON_TZ=Europe/Oslo 30 6"))
                        .ok())
                .contains("timezone Europe/Oslo");
    }

    @Test
    void whatCameFromTheClusterComesFromAFileOnTheHost() {
        Program.Result result = run(REPORT.replace("$$(DAY)", "$(URL), $(REGION)") + """
                            - {name: PASS, valueFrom: {secretKeyRef: {name: db, key: pass}}}
                            - {name: URL, value: "it's $(PASS)/$(DAY)"}
                            envFrom: [{configMapRef: {name: settings}}]
                """);
        Command command = croniq.compile(result.ok()).jobs().get(0).command();

        assertThat(result.err())
                .contains("create /etc/croniq/shop.report.env on the host, with all of the ConfigMap settings, PASS");
        assertThat(result.out()).contains("env_file /etc/croniq/shop.report.env");
        assertThat(CrontabCommands.execute(command, Map.of("PASS", "a $b", "REGION", "eu"))
                        .ok())
                .isEqualTo("[0123][it's a $b/0123][eu][$(date)]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"volumeMounts: [{name: data}]", "securityContext: {readOnlyRootFilesystem: true}"})
    void aJobThatLosesAVolumeOrItsSandboxIsPausedAndSaysSo(String field) {
        Program.Result result = run(REPORT + "            " + field + "\n");

        assertThat(result.exit()).isOne();
        assertThat(result.err()).contains("jobs.yaml:29: ", "no counterpart", "paused as it is not whole");
        assertThat(result.out()).contains("\n  paused\n");
    }

    @Test
    void documentsAndListsAreReadAndOtherObjectsAreNotCopied() {
        Program.Result result = migrate("""
                ---
                # Only a comment
                ---
                kind: Secret
                stringData: {token: s3cr3t}
                ---
                kind: List
                items:
                - &first
                  kind: CronJob
                  metadata: {name: a}
                  spec: {schedule: 0 1 * * *, jobTemplate: {spec: {template: {}}}}
                - <<: *first
                  metadata: {name: b}
                ---
                """ + REPORT);

        assertThat(keys(result)).containsExactly("k8s:default:a", "k8s:default:b", "k8s:shop:report");
        assertThat(result.err()).contains("line 4: passed over, as its kind is Secret", "3 jobs, 1 other object");
        assertThat(result.out() + result.err()).doesNotContain("s3cr3t");
    }

    @Test
    void jsonIsReadWhateverItsNameAndLayout() {
        Product files = new Product(folder);
        files.write("one.json", "\uFEFF" + JSON.formatted("a").replace("\n", "\r\n"));
        files.write(
                "saved",
                "{\"kind\":\"CronJobList\",\"items\":[%s]}"
                        .formatted(JSON.formatted("b").replace("\"kind\": \"CronJob\",", "")));

        assertThat(keys(croniq.migrate(folder))).containsExactly("web1:default:a", "web1:default:b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            30 6 */10 * 1              | 0 30 6 * * *              | 7  | five fields
            30 6 */10 * 1              | 0 0 30 2 *                | 7  | never
            30 6 */10 * 1              | TZ=UTC 0 0 * * *          | 7  | keep one
            "30 6 */10 * 1"            | */5 * * * *               | 7  | in quotes
            "30 6 */10 * 1"            | {{ .Values.schedule }}    | 7  | render it first
            America/New_York           | Mars/Base                 | 8  | Mars/Base
            timeZone                   | timezone                  | 8  | write timeZone
            Forbid                     | Never                     | 9  | Allow, Forbid or Replace
            Seconds: 300               | Seconds: 5m               | 10 | whole number
            suspend: false             | schedule: "@daily"        | 11 | set twice
            backoffLimit: 2            | parallelism: 3            | 15 | one run
            command: [printf, "[%s]"]  | tty: false                | 21 | no command
            command: [printf, "[%s]"]  | command: printf a         | 25 | must be a list
            kind: CronJob              | Kind: CronJob             | 2  | write kind
            kind: CronJob              | kind: CronJobs            | 2  | is not CronJob
            """)
    void aBadCronJobIsNamedWithItsLineAndTheOthersAreImported(String old, String now, int line, String cause) {
        String good = REPORT.replace("name: report", "name: good") + "---\n";

        Program.Result result = run(good + REPORT.replace(old, now));

        assertThat(result.exit()).isOne();
        assertThat(result.err())
                .contains(
                        "jobs.yaml:%d: ".formatted(good.lines().count() + line),
                        cause,
                        "1 job, ",
                        "1 not carried over");
        assertThat(croniq.compile(result.out()).jobs()).hasSize(1);
    }

    @Test
    void aManifestPastALimitIsRefused() {
        StringBuilder doubling = new StringBuilder(REPORT).append("            - {name: V0, value: xx}\n");
        for (int i = 1; i < 60; i++) {
            doubling.append("            - {name: V%d, value: $(V%2$d)$(V%2$d)}\n".formatted(i, i - 1));
        }

        assertThat(run(doubling.toString()).err()).contains("limit of 1 MiB");
        assertThat(migrate("a: " + "[".repeat(100)).err()).contains("jobs.yaml:1: ", "passes a limit");
        assertThat(migrate("a: " + "x".repeat(1 << 20)).err()).contains("jobs.yaml:1: the line is longer");
        assertThat(migrate("&a {<<: *a, kind: List, items: [*a]}").exit()).isOne();
    }

    private Stream<String> keys(Program.Result result) {
        return croniq.compile(result.ok()).jobs().stream().map(Job::key);
    }

    private Program.Result run(String manifests) {
        return migrate(manifests, "--cronjobs", "run", "--host", "web1");
    }

    private Program.Result migrate(String manifests, String... options) {
        String file = new Product(folder).write("jobs.yaml", manifests).toString();
        return croniq.run(
                Stream.concat(Stream.of("migrate", file), Stream.of(options)).toArray(String[]::new));
    }
}
