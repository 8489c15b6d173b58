package dev.croniq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.Croniq;
import dev.croniq.croniqfile.Changes;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.croniqfile.Preview;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.cli.RestClient;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.JobSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What a server exports compiles to what it has. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ExportTest {
    private static final String KEY = "croniq_export_test_0123456789";
    private static final String[] TEXTS = {
        "plain",
        "\"two words\"",
        "\"a \\\"b\\\" \\\\ # ; } {\"",
        "\"one\\ntwo\\r\\t\"",
        "\"bücher ☃\"",
        "\"{$X}\"",
        "\"a..b\"",
        "\" \\n x \""
    };
    private static final String[] SCHEDULES = {
        "disabled",
        "every 15 minutes",
        "every weekday at 06:30 { calendar bank; if_closed previous }",
        "cron \"0 9 13 * fri\" { days both; timezone Asia/Tokyo }",
        "cron \"1,2 * * * *\" { spread 90s; window 22:00..04:00 }",
        "once at 2090-05-04T06:30:00Z",
        "on host_boot",
        "every 2 weeks on mon thu at 04:00 from 2027-01-04",
        "oncalendar \"Mon,Fri *-*~1..7 09:00 Asia/Tokyo\"",
        "rrule \"DTSTART:20270104T090000 FREQ=MONTHLY;BYDAY=-1FR,1MO\"",
        "after first:job { on failure }",
        "every 1 hour { not_before 2090-01-01T00:00:00Z; not_after 2091-01-01T00:00:00+02:00 }"
    };
    private static final String[] SETTINGS = {
        "description TEXT",
        "tags TEXT \"k=v\"",
        "metadata { TEXT TEXT }",
        "timezone Europe/Vienna",
        "window 00:00..23:00",
        "timeout none",
        "timeout 1h30m",
        "timeout 5m",
        "retry none",
        "retry linear { step 20s; cap 5m }",
        "retry { jitter 0.1 }",
        "retry fixed { max_attempts 3; delay 250ms }",
        "dead_letter { enabled false; retention 0; operator_hint TEXT }",
        "dead_letter { replay_max_age 1d }",
        "catch_up all",
        "catch_up none",
        "catch_up_within 2h",
        "max_queue_depth 3",
        "queue_ttl 30m",
        "singleton",
        "overlap skip",
        "concurrency_group ledger",
        "coalesce",
        "coalesce schedule",
        "priority high",
        "keep_last 5",
        "paused",
        "runner { require a; require b; prefer c; exclude d; sticky }",
        "runner { id host-1 }",
        "runner { each }"
    };
    private static final String[] COMMANDS = {
        "",
        "runner shell { command TEXT; shell /bin/bash; env { A TEXT; B \"\" }; stdin TEXT; nice -5; umask 027 }",
        "runner exec { args prog TEXT \"\" TEXT; workdir TEXT; user u; success_codes 0 24; memory_limit 512MiB; env_file /e }",
        "runner http { url \"https://a.example/?b=c\"; method PUT; header X-A b c; body TEXT; expect_status 200 202 }"
    };

    private final CroniqfileLoader loader = new CroniqfileLoader(Map.of(), List.of());
    private String seeded;
    private Croniq croniq;
    private RestClient api;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        seeded = seeded(new Random(20));
        String secret = """
                job secret:job { disabled; runner shell { command "dump --token hunter2000"; env { A {env.HIDDEN}; B written-down } } }
                job secret:call { disabled; runner http { url https://a.example; header Authorization Bearer {env.HIDDEN} } }
                job secret:exec { disabled; runner exec { args dump {env.HIDDEN} } }
                """;
        croniq = Croniq.builder()
                .croniqfile(Files.writeString(folder.resolve("Croniqfile"), seeded + secret))
                .dataDirectory(folder.resolve("data"))
                .listen("127.0.0.1:0")
                .environment(Map.of(
                        "CRONIQ_API_KEY", KEY, "CRONIQ_API_KEY_SCOPES", "admin", "HIDDEN", "from-the-environment"))
                .start();
        api = new RestClient(croniq.url().toString(), KEY);
    }

    @AfterAll
    void stop() {
        croniq.close();
    }

    private static String seeded(Random random) {
        Function<String[], String> any = all -> all[random.nextInt(all.length)];
        StringBuilder text = new StringBuilder("""
                calendar bank { timezone America/New_York; include weekly weekday; exclude holidays US NY; exclude annual 12-24; exclude event "Sale; #1" on 2031-05-05 repeat "FREQ=YEARLY;COUNT=2" }
                concurrency_group ledger { max_concurrent 2 }
                job first:job { disabled; external { grace 20m } }
                job first:many { ephemeral every 1 hour }
                job first:limit { disabled; max_concurrent 4; run_on_register }
                """);
        for (int job = 0; job < 200; job++) {
            text.append("job first:n%d {\n%s\n".formatted(job, any.apply(COMMANDS)));
            random.ints(1 + random.nextInt(2))
                    .forEach(one -> text.append(any.apply(SCHEDULES)).append('\n'));
            random.ints(random.nextInt(8))
                    .forEach(one -> text.append(any.apply(SETTINGS)).append('\n'));
            text.append("}\n");
        }
        return Pattern.compile("TEXT").matcher(text).replaceAll(place -> Matcher.quoteReplacement(any.apply(TEXTS)));
    }

    private static JsonNode export(RestClient client, String glob) {
        return client.get(RestClient.query("/v1/croniqfile/export", "job_key", glob));
    }

    @Test
    void seededJobsComeBackWithNoChange() {
        String text = export(api, "first:*").path("text").asText();

        Changes changes = Changes.between(
                loader.loadUntrusted(seeded).definitions(),
                loader.loadUntrusted(text).definitions());
        assertThat(changes).isEqualTo(new Changes(List.of(), List.of(), List.of(), 203));
        assertThat(dev.croniq.croniqfile.Formatter.format(text)).isEqualTo(text);
    }

    @Test
    void jobsOfTheApiKeepTheirSettingsAndFires() {
        Instant from = Instant.parse("2031-05-04T00:00:00Z");
        List<String> lines = List.of(
                "5m", "90", "1h30m", "*/7 1,2 * * *", "@daily", "@every 10m", "0 6 * * 1#2", "Every Monday at 06:00");
        for (int n = 0; n < lines.size(); n++) {
            String key = "api:n" + n;
            JsonNode job = api.post(
                    "/v1/jobs",
                    Map.of(
                            "job_key",
                            key,
                            "max_retries",
                            n + 1,
                            "command",
                            Map.of("kind", "shell", "command", "true")));
            api.post(
                    "/v1/schedules", Map.of("job_key", key, "cron_expression", lines.get(n), "window", "00:00..07:00"));
            api.post("/v1/schedules", Map.of("job_key", key, "cron_expression", "1m", "enabled", false));
            Definitions file =
                    loader.loadUntrusted(export(api, key).path("text").asText()).definitions();

            JsonNode settings = Json.read(Json.write(JobSettings.of(file.jobs().get(0))), JsonNode.class);
            settings.forEachEntry((name, value) -> assertThat(value).as(name).isEqualTo(job.path(name)));
            assertThat(file.schedules()).hasSize(1);
            JsonNode fires = api.post(
                    "/v1/schedules/preview", Map.of("schedule", lines.get(n), "window", "00:00..07:00", "after", from));
            assertThat(Preview.among(file.schedules().get(0), List.of(), from, 5).next().stream()
                            .map(Instant::toString))
                    .containsExactlyElementsOf(fires.path("next")
                            .valueStream()
                            .map(JsonNode::asText)
                            .toList());
        }
    }

    @Test
    void nothingHiddenFromTheCallerIsWritten() {
        JsonNode client = api.post(
                "/v1/api-clients",
                Map.of(
                        "name",
                        "team",
                        "scopes",
                        List.of("jobs:read", "schedules:read"),
                        "job_keys",
                        List.of("secret:*")));
        String key = api.post("/v1/api-keys", Map.of("client_id", client.path("client_id")))
                .path("raw_key")
                .asText();

        JsonNode limited = export(new RestClient(api.url(), key), "*");
        assertThat(limited.toString())
                .doesNotContain(
                        "first:", "bank", "ledger", "HIDDEN", "hunter2000", "written-down", "from-the-environment");
        assertThat(limited.path("text").asText())
                .contains("command {env.SECRET_JOB_COMMAND}", "B {env.SECRET_JOB_B}")
                .doesNotContain("***");
        assertThat(export(api, "secret:*").toString())
                .contains(
                        "written-down", "A {env.HIDDEN}", "Authorization Bearer {env.HIDDEN}", "args dump {env.HIDDEN}")
                .doesNotContain("from-the-environment");
    }
}
