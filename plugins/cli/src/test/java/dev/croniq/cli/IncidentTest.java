package dev.croniq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.Croniq;
import dev.croniq.cli.shared.Times;
import dev.croniq.plugin.cli.Connection;
import dev.croniq.plugin.cli.Contexts;
import dev.croniq.plugin.cli.RestClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Signing in, and the commands that somebody needs when a job is in trouble. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class IncidentTest {
    private static final String KEY = "croniq_incident_test_0123456789";
    private static final String PASSWORD = "a long password";

    private Croniq croniq;
    private String url;
    private Terminal admin;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        croniq = Croniq.builder()
                .croniqfile(Files.writeString(folder.resolve("Croniqfile"), """
                        job t:yearly { cron "0 6 1 1 *" { timezone UTC; not_before 2090-01-01T00:00:00Z }; timeout 1m }
                        job t:stuck { disabled; runner { require gpu } }
                        """))
                .dataDirectory(folder.resolve("data"))
                .listen("127.0.0.1:0")
                .environment(Map.of(
                        "CRONIQ_API_KEY", KEY, "CRONIQ_API_KEY_SCOPES", "admin", "CRONIQ_ADMIN_PASSWORD", PASSWORD))
                .start();
        url = croniq.url().toString().replaceFirst("/$", "");
        admin = new Terminal(Map.of("CRONIQ_URL", url, "CRONIQ_API_KEY", KEY));
    }

    @AfterAll
    void stop() {
        croniq.close();
    }

    @Test
    void applyNamesAFileAsItIsFoundFromHere(@TempDir Path cron) throws IOException {
        Path file = Files.writeString(cron.resolve("Croniqfile"), "import jobs/u.croniq");
        Path imported = Files.createDirectory(cron.resolve("jobs")).resolve("u.croniq");
        Files.writeString(imported, "job u:a { every 1h { calendar none-such } }");
        admin.run("apply", file.toString(), "--source", "u", "--dry-run").failed(1, imported + ":1:");
    }

    @Test
    void deliveriesTakeATimeAgo() {
        assertThat(admin.run("alerts", "deliveries", "--since", "1h", "--json").json())
                .isEmpty();
    }

    @Test
    void aLoginIsPrivateAndEndsWithTheLogout(@TempDir Path home) throws IOException {
        Terminal person = new Terminal(Map.of("XDG_CONFIG_HOME", home.toString(), "CRONIQ_URL", url));
        Path file = home.resolve("croniq/contexts.json");
        person.run("login", "--password", "wrong").failed(4, "password");
        person.run("login", "--context", "prod", "--password", PASSWORD).ok();
        String first = Contexts.read(person.environment()).named("prod").apiKey();
        person.run("login", "--password", PASSWORD).ok();
        String second = Contexts.read(person.environment()).named("prod").apiKey();

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(Files.readString(file)).doesNotContain(PASSWORD);
        assertThat(person.run("contexts", "--json").ok()).contains("prod").doesNotContain(second);
        assertThat(person.run("jobs").ok()).contains("t:yearly");
        assertThat(person.run("jobs", "--api-key", first).exit()).isEqualTo(4);
        assertThat(admin.run("audit", "--actor", "admin").ok()).containsPattern("user +admin ");

        person.run("logout").ok();
        assertThat(person.run("jobs", "--api-key", second).exit()).isEqualTo(4);
        assertThat(Files.readString(file)).doesNotContain(second);
        person.run("logout").failed(1, "no context is current");
    }

    @Test
    void aStoredKeyGoesOnlyToItsOwnServer(@TempDir Path home) {
        Terminal person = new Terminal(Map.of("XDG_CONFIG_HOME", home.toString()));
        person.run("login", url, "--api-key", "croniq_wrong").failed(4, "error");
        person.run("login", url + "/", "--api-key", KEY, "--context", "prod").ok();
        String other = url + "/other";

        assertThat(client(person).url()).isEqualTo(url);
        assertThat(client(person).hasKey()).isTrue();
        assertThat(client(person, "--url", url + "/").hasKey()).isTrue();
        assertThat(client(person, "--url", other).hasKey()).isFalse();
        assertThat(client(person.with("CRONIQ_URL", other)).hasKey()).isFalse();
        assertThat(client(person, "--api-key", "mine").url()).isEqualTo(Connection.DEFAULT_URL);
        person.run("jobs", "--context", "prod", "--url", other).failed(1, "so its key is not sent");
        person.with("CRONIQ_URL", other)
                .with("CRONIQ_API_KEY", "another")
                .run("jobs", "--context", "prod")
                .ok();
        person.run("jobs", "--context", "prd").failed(1, "there is no context 'prd'");
        person.run("api", "GET", "@elsewhere/v1/jobs").failed(2, "the path starts with /");
    }

    private static RestClient client(Terminal terminal, String... flags) {
        return CommandLine.populateCommand(new Connection(), flags).client(terminal.environment());
    }

    @Test
    void showTellsTheDefinitionTheFiresAndWhatHoldsAJob() {
        assertThat(admin.run("show", "t:yearly", "--json")
                        .json()
                        .path("next_fires")
                        .valueStream()
                        .map(JsonNode::asText))
                .hasSize(5)
                .startsWith("2090-01-01T06:00:00Z", "2091-01-01T06:00:00Z");

        admin.run("pause", "t:yearly", "--reason", "disk full").ok();
        admin.run("pause", "t:yearly").ok();
        admin.run("resume", "t:yearly", "--at", "2h").ok();

        assertThat(admin.run("show", "t:yearly").ok()).contains("paused until", ": disk full", "timeout 1m");
        assertThat(admin.run("audit", "--action", "job.deactivate", "--since", "1h")
                        .ok())
                .contains("disk full");
        admin.run("pause", "t:yearly", "--reason", "two\nlines").failed(1, "reason");
        admin.run("show", "t:none").failed(5, "t:none");
    }

    @Test
    void aPrefixNamesOneExecutionOrIsRefused() {
        String first = admin.run("trigger", "t:stuck", "--json")
                .json()
                .path("execution_id")
                .asText();
        String second = admin.run("trigger", "t:stuck", "--json")
                .json()
                .path("execution_id")
                .asText();
        int shared = Arrays.mismatch(first.toCharArray(), second.toCharArray());

        assertThat(admin.run("top", "--once").ok()).contains(first, second, "Nothing runs.");
        assertThat(admin.run("executions", "--state", "running").ok()).isEqualTo("No executions.\n");
        assertThat(admin.run("executions", "--until", "1h").ok()).isEqualTo("No executions.\n");
        admin.run("cancel", first.substring(0, shared)).failed(1, "several ids start with");
        assertThat(admin.run("cancel", first.substring(0, shared + 1)).ok()).isEqualTo("Cancelled " + first + "\n");
        admin.run("cancel", "ffff").failed(5, "ffff");
    }

    @Test
    void aSpanLiesOnTheSideThatItsOptionMeans() {
        Instant now = Instant.parse("2031-05-04T12:00:00Z");
        assertThat(Times.parse("1h30m", ZoneOffset.UTC, now, false)).contains(Instant.parse("2031-05-04T10:30:00Z"));
        assertThat(Times.parse("1h", ZoneOffset.UTC, now, true)).contains(Instant.parse("2031-05-04T13:00:00Z"));
        assertThat(Times.parse("2 days ago", ZoneOffset.UTC, now, true))
                .contains(Instant.parse("2031-05-02T12:00:00Z"));
        assertThat(Times.parse("in 5m", ZoneOffset.UTC, now, false)).contains(Instant.parse("2031-05-04T12:05:00Z"));
        assertThat(Times.parse("2031-05-04T12:00Z", ZoneOffset.UTC, now, false)).contains(now);
        assertThat(Times.parse("2031", ZoneOffset.UTC, now, false)).isEmpty();
    }
}
