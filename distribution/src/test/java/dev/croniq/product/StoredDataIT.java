package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.cli.RestClient;
import dev.croniq.store.postgres.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Opens what earlier versions stored, with rows in every table and documents of every kind. From schema 2 on, the
 * server was killed with commits still in its log. If this fails, the change needs a migration.
 */
class StoredDataIT extends WithProduct {
    private static final Path DATA = Product.CHECKOUT.resolve("distribution/src/test/stored-data");
    private static final PostgresServer POSTGRES = PostgresServer.launch();

    private Path set;

    @AfterAll
    static void removeServer() {
        POSTGRES.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"schema-1/sqlite", "schema-1/postgres", "schema-2/sqlite", "schema-2/postgres"})
    void aServerLosesNothing(String name) throws IOException, SQLException {
        assertNothingIsLost(load(name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"schema-1/sqlite", "schema-2/sqlite", "schema-2/postgres"})
    void commandsThatReadWorkAndMigrateNothing(String name) throws IOException, SQLException {
        String database = load(name);
        product.env("CRONIQ_API_KEY", null).env("CRONIQ_DB", database);
        if (name.endsWith("sqlite")) {
            product.run("backup", "backup.db").ok();
            assertThat(versionOf("sqlite:" + folder.resolve("backup.db"))).isEqualTo(versionOf(database));
        }
        assertThat(product.run("doctor").ok()).doesNotContain("no store", "Nobody can sign in");
        assertThat(product.run("dead-letters", "--db", database).ok()).contains("billing:yearly");
        product.run("copy-store", "--to", "sqlite:copy.db").ok();

        assertThat(name).startsWith("schema-" + versionOf(database));
        assertNothingIsLost("sqlite:copy.db");
    }

    private static String versionOf(String database) throws SQLException {
        String sql = "SELECT max(version) FROM migrations";
        if (database.startsWith("postgres")) {
            return POSTGRES.sql(database, sql);
        }
        try (Connection connection = DriverManager.getConnection("jdbc:" + database);
                Statement statement = connection.createStatement()) {
            return statement.executeQuery(sql).getString(1);
        }
    }

    /** Answers the setting for a new database that holds the set. */
    private String load(String name) throws IOException, SQLException {
        set = DATA.resolve(name);
        if (name.endsWith("postgres")) {
            String url = POSTGRES.newDatabase();
            POSTGRES.sql(url, "\\i '%s'".formatted(set.resolve("dump.sql")));
            return url;
        }
        Path file = folder.resolve("old.db");
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(read("dump.sql"));
        }
        return "sqlite:" + file;
    }

    private void assertNothingIsLost(String database) throws IOException {
        product.write("Croniqfile", Files.readString(DATA.resolve("Croniqfile")));
        Program server = product.env("CRONIQ_API_KEY", null)
                .env("CRONIQ_API_KEY_SCOPES", null)
                .env("CRONIQ_DB", database)
                .server();
        JsonNode credentials = Json.read(read("credentials.json"), JsonNode.class);
        RestClient api =
                new RestClient(product.url(), credentials.path("api_key").asText());

        for (String line : read("answers.jsonl").lines().toList()) {
            // These words are worked out and not stored, and a job that is only triggered has new ones.
            JsonNode then = Json.read(
                    line.replace("never (disabled)", "only when triggered")
                            .replace("\"status\":\"disabled\"", "\"status\":\"trigger_only\""),
                    JsonNode.class);
            JsonNode now = api.get(then.path("path").asText());
            assertThat(covers(now, then.path("answer")))
                    .as("%s%nis within%n%s", then, now)
                    .isTrue();
        }
        assertThat(new RestClient(
                                product.url(),
                                credentials.path("personal_token").asText())
                        .get("/v1/jobs"))
                .isNotEmpty();
        assertThat(api.post("/v1/auth/login", Map.of("username", "admin", "password", "stored password"))
                        .has("access_token"))
                .isTrue();
        assertWorkGoesOn(api);
        assertThat(server.stop().err()).doesNotContain("ERROR", "Exception");
    }

    private static void assertWorkGoesOn(RestClient api) {
        api.send("PUT", "/v1/maintenance", Map.of("manual_active", false));

        // The chain had heard from its other job already.
        succeed(api, "etl:rates");
        succeed(api, "etl:load");
        assertThat(succeed(api, "billing:yearly").path("scheduled_for").asText())
                .startsWith("2020-01-01");
        assertThat(succeed(api, "billing:yearly").path("scheduled_for").asText())
                .startsWith("2021-01-01");
        api.post("/v1/jobs/feed:sync/activate", Map.of());
        api.post("/v1/trigger", Map.of("job_key", "feed:sync"));
        assertThat(succeed(api, "feed:sync").at("/state/cursor").asText()).isEqualTo("42");
    }

    private static JsonNode succeed(RestClient api, String jobKey) {
        JsonNode work = api.post("/v1/work/poll", Map.of("runner_id", "one", "job_keys", List.of(jobKey)))
                .at("/work/0");
        assertThat(work.path("job_key").asText()).isEqualTo(jobKey);
        api.post(
                "/v1/work/ack",
                Map.of("runner_id", "one", "execution_id", work.path("execution_id"), "status", "success"));
        return work;
    }

    /** A later version may add fields, and time may add rows. */
    private static boolean covers(JsonNode now, JsonNode then) {
        if (then.isObject()) {
            return then.propertyStream().allMatch(field -> covers(now.path(field.getKey()), field.getValue()));
        }
        if (then.isArray()) {
            return then.valueStream().allMatch(old -> now.valueStream().anyMatch(one -> covers(one, old)));
        }
        return now.equals(then);
    }

    private String read(String name) throws IOException {
        return Files.readString(set.resolve(name));
    }
}
