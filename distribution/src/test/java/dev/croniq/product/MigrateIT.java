package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an imported crontab means. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MigrateIT {
    static final Path SAMPLES = Product.CHECKOUT.resolve("distribution/src/test/resources/crontabs");

    static final String PATH =
            "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/usr/games:/usr/local/games:/snap/bin";

    private final CrontabCommands croniq = new CrontabCommands();

    @TempDir
    Path folder;

    static Stream<String> samples() throws IOException {
        try (Stream<Path> files = Files.list(SAMPLES)) {
            return files
                    .map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".crontab"))
                    .sorted()
                    .toList()
                    .stream();
        }
    }

    @ParameterizedTest
    @MethodSource("samples")
    void aSampleImportsToItsExpectedReading(String name) throws IOException {
        JsonNode expected = Json.MAPPER.readTree(
                SAMPLES.resolve(name.replace(".crontab", ".expected.json")).toFile());
        Program.Result result = croniq.migrate(SAMPLES.resolve(name));
        Definitions imported = croniq.compile(result.ok());

        assertThat(result.err()).contains(expected.path("format").asText() + " format");
        assertThat(croniq.language().format(result.out())).isEqualTo(result.out());
        assertThat(imported.jobs()).hasSize(expected.path("jobs").size());
        for (int i = 0; i < imported.jobs().size(); i++) {
            JsonNode job = expected.path("jobs").get(i);
            Command command = imported.jobs().get(i).command();
            Map<String, String> env =
                    new HashMap<>(name.contains("supercronic") ? Map.of() : Map.of("SHELL", "/bin/sh", "PATH", PATH));
            job.path("env")
                    .properties()
                    .forEach(each -> env.put(each.getKey(), each.getValue().asText()));
            assertThat(command.command()).isEqualTo(job.path("command").textValue());
            assertThat(command.stdin()).isEqualTo(job.path("stdin").textValue());
            assertThat(command.user()).isEqualTo(job.path("user").asText(System.getProperty("user.name")));
            assertThat(command.env()).isEqualTo(env);
            assertThat(command.shell()).isEqualTo(job.path("env").path("SHELL").textValue());

            ScheduleDefinition schedule = imported.schedules().get(i);
            assertThat(schedule.timezone().getId())
                    .isEqualTo(job.path("timezone").asText("Europe/Vienna"));
            String cron = job.path("cron")
                    .asText()
                    .replaceAll("(\\d+)~(\\d+)", "H($1-$2)")
                    .replace("~", "H");
            if (cron.equals("@reboot")) {
                assertThat(schedule.expression()).isEqualTo("on host_boot");
            } else {
                boolean both = cron.matches("(\\S+ ){2}\\*.*|.* \\*\\S*");
                assertThat(croniq.fires(schedule))
                        .isEqualTo(croniq.fires(schedule.withExpression(cron).withDaysBoth(both)));
            }
        }
    }

    @Test
    void jobsBehaveAsUnderCron() {
        Definitions imported = imported("""
                HOME=/srv/app
                RANDOM_DELAY=20
                # Rebuild
                # the index
                0 0 */10 * 1 /srv/app/bin/reindex.sh orders --all
                * * * * * cd /srv && flock -n /run/x.lock php artisan schedule:run >/dev/null
                """, "--user", "app", "--paused");

        assertThat(imported.jobs())
                .extracting(Job::key, Job::description, Job::queueTtl)
                .containsExactly(
                        tuple("web1:app:reindex-orders", "Rebuild the index", Duration.ofMinutes(10)),
                        tuple("web1:app:artisan-schedule-run", null, Duration.ofMinutes(1)));
        assertThat(imported.jobs()).allSatisfy(job -> {
            assertThat(job.timeout()).isZero();
            assertThat(job.retry().maxAttempts()).isOne();
            assertThat(job.catchUp()).isEqualTo(Job.CatchUp.LATEST);
            assertThat(job.catchUpWithin()).isEqualTo(job.queueTtl());
            assertThat(job.overlap()).isEqualTo(Job.Overlap.ALLOW);
            assertThat(job.startsPaused()).isTrue();
            assertThat(job.routing().require()).containsExactly("host:web1");
            assertThat(job.command().workdir()).isEqualTo("/srv/app");
        });
        ScheduleDefinition first = imported.schedules().get(0);
        assertThat(first.spread()).hasMinutes(20);
        assertThat(croniq.language().next(first.withSpread(null), Instant.parse("2027-01-01T00:00:00Z"), 2))
                .containsExactly(Instant.parse("2027-01-10T23:00:00Z"), Instant.parse("2027-01-31T23:00:00Z"));
    }

    @Test
    void mailGoesToMailtoOrElseToTheOwner() {
        String text = migrate("""
                        0 1 * * * root /bin/a
                        MAILTO=a@example.com, b@example.com
                        MAILFROM=cron@example.com
                        0 2 * * * root /bin/b
                        0 3 * * * root -n /bin/c
                        MAILTO=""
                        0 4 * * * root /bin/d
                        """).ok();

        assertThat(text)
                .contains("email \"root\"", "email \"a@example.com, b@example.com\"", "from \"cron@example.com\"");
        assertThat(croniq.compile(text).alertRules())
                .extracting(AlertRule::when, AlertRule::jobKeys)
                .containsExactly(
                        tuple(List.of(Alert.Kind.JOB_OUTPUT), List.of("web1:tab:a")),
                        tuple(List.of(Alert.Kind.JOB_OUTPUT), List.of("web1:tab:b")),
                        tuple(List.of(Alert.Kind.JOB_FAILED), List.of("web1:tab:c")));
    }

    @Test
    void anyTextSurvivesTheQuoting() {
        List<String> pieces = List.of(
                "\"",
                "'",
                "\\",
                "\\n",
                " ",
                "\t",
                "{env.HOME}",
                "{$HOME}",
                "{file./etc/hostname}",
                "{vars.A}",
                "{",
                "}",
                "#",
                ";",
                "$",
                "=",
                "é",
                "😀",
                "\u2028",
                "\u001b",
                "\u0085",
                "\r",
                "`",
                "***");
        Random random = new Random(8);
        List<String> texts = Stream.generate(() ->
                        random.ints(4, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining()))
                .limit(200)
                .toList();
        String crontab = texts.stream()
                .map(text -> "# x%1$sx\nV=\"%1$s\"\n0 0 * * * /bin/x%1$sx%%%1$s.\n".formatted(text))
                .collect(Collectors.joining());

        assertThat(imported(crontab).jobs())
                .extracting(
                        job -> job.command().command(),
                        job -> job.command().stdin(),
                        job -> job.command().env().get("V"))
                .containsExactlyElementsOf(texts.stream()
                        .map(text -> tuple("/bin/x" + text + "x", text + ".\n", text))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"\r\n", "\r", "\r\r\n", "\n\n", "\n \t"})
    void lineEndsAndAByteOrderMarkChangeNothing(String lineEnd) {
        String clean = "A=1\n# Dump\n5 4 * * * /bin/dump\n@daily /bin/mail%hello\n";
        assertThat(imported("\uFEFF" + clean.strip().replace("\n", lineEnd)).jobs())
                .extracting(Job::key, Job::command)
                .isEqualTo(imported(clean).jobs().stream()
                        .map(job -> tuple(job.key(), job.command()))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "supercronic, 0 5 * * * *, every day at 05:00",
        "seconds, 0 5 * * * *, 5 * * * *",
        "supercronic, 5/10 * * * *, 5-59/10 * * * *",
        "supercronic, 0 0 */10 * 1, 0 0 1-31/10 * 1",
        "supercronic, 30 0 4 * * 1-5 2031, 30 0 4 * * MON-FRI 2031",
        "vixie, ~30 2~ * * mon~fri, H(0-30) H(2-23) * * H(1-5)",
    })
    void eachDialectKeepsItsTimes(String dialect, String fields, String meaning) {
        ScheduleDefinition schedule =
                imported(fields + " /bin/x\n", "--dialect", dialect).schedules().get(0);

        assertThat(croniq.fires(schedule))
                .isEqualTo(croniq.fires(schedule.withExpression(meaning).withDaysBoth(false)));
    }

    @Test
    void supercronicLeavesPercentSignsAloneAndSharesItsVariables() {
        Job job = imported("@daily date +%F\nLATE=1\n", "--dialect", "supercronic")
                .jobs()
                .get(0);

        assertThat(job.command().command()).isEqualTo("date +%F");
        assertThat(job.command().env()).isEqualTo(Map.of("LATE", "1"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
                    curl -H "Authorization: Bearer tok_live_abcdef123456" https://a.example/x ; abcdef123456 ; curl
                    wget "https://a.example/cron?key=abc123def456ghi"                         ; abc123def456 ; wget
                    curl -H 'X-Api-Key: open sesame' a.example                                ; sesame       ; curl-a-example
                    echo sesame | docker login --password-stdin                               ; sesame       ; echo
                    /opt/push.sh ghp_sesamesesame                                             ; sesame       ; push
                    """)
    void aCredentialGetsAWarningAndStaysOutOfKeysDescriptionsAndTheSummary(String command, String secret, String key) {
        Program.Result result = migrate(
                "# Try it: %1$s\n0 1 * * * %1$s\n0 1 * * %1$s\n".formatted(command),
                "--user",
                "app",
                "--format",
                "user");
        Job job = croniq.compile(result.out()).jobs().get(0);

        assertThat(job.key()).isEqualTo("web1:app:" + key);
        assertThat(job.description()).contains("***").doesNotContain(secret);
        assertThat(job.command().command()).isEqualTo(command);
        assertThat(result.err()).doesNotContain(secret);
        assertThat(result.err().lines().filter(line -> line.contains("looks like a password")))
                .hasSize(3);
    }

    @Test
    void textThatMayBeACredentialStaysOutOfKeys() {
        assertThat(keys(imported("""
                0 1 * * * /opt/sync.sh orders f3a9c1d27be04d55
                0 1 * * * curl -H "X-Shop: open sesame"
                0 1 * * * sh -c "/opt/report.sh 2024q1 ec2-backup"
                """, "--user", "app")))
                .containsExactly("web1:app:sync-orders", "web1:app:curl", "web1:app:report-ec2-backup");
    }

    @Test
    void keysDoNotDependOnTheOrderOfLines() {
        List<String> lines = new ArrayList<>(
                List.of("0 1 * * * /bin/x --a", "0 1 * * * /bin/x --b", "0 2 * * * /bin/x --b", "0 3 * * * /bin/y"));
        List<String> keys = keys(imported(String.join("\n", lines)));
        Collections.reverse(lines);
        Collections.reverse(keys);

        assertThat(keys(imported(String.join("\n", lines))))
                .doesNotHaveDuplicates()
                .isEqualTo(keys);
        assertThat(keys(imported("@daily /bin/twin\n@daily /bin/twin\n")))
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    @Test
    void aFolderIsReadAsCronReadsItAndItsFilesShareNoVariables() {
        Product files = new Product(folder);
        files.write("etc/cron.d/a", "A=1\n0 1 * * * deploy run\n");
        files.write("etc/cron.d/b", "0 1 * * * deploy run\n");
        files.write("etc/cron.d/b.dpkg-old", "0 1 * * * deploy run\n");
        Path spooled = files.write("var/spool/cron/crontabs/jo.doe", "0 1 * * * deploy run\n");
        Program.Result result =
                croniq.migrate(folder.resolve("etc/cron.d"), spooled.getParent().toString(), spooled.toString());

        assertThat(result.err()).contains("b.dpkg-old: passed over");
        assertThat(croniq.compile(result.ok()).jobs())
                .extracting(
                        Job::key,
                        job -> job.command().user(),
                        job -> job.command().env().get("A"))
                .containsExactly(
                        tuple("web1:a:run", "deploy", "1"),
                        tuple("web1:b:run", "deploy", null),
                        tuple("web1:jo-doe:deploy-run", "jo.doe", null));
    }

    private static List<String> keys(Definitions definitions) {
        return new ArrayList<>(definitions.jobs().stream().map(Job::key).toList());
    }

    private Definitions imported(String crontab, String... options) {
        return croniq.compile(migrate(crontab, options).ok());
    }

    private Program.Result migrate(String crontab, String... options) {
        return croniq.migrate(new Product(folder).write("tab", crontab), options);
    }
}
