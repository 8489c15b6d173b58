package dev.croniq.accounts;

import static dev.croniq.accounts.Server.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.feature.LocalAccounts;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.testing.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BootstrapTest {
    private static final String OLD = "croniq_old_0123456789abcdef";
    private static final String NEW = "croniq_new_0123456789abcdef";

    @TempDir
    Path directory;

    @Test
    void thereIsNoAccountUntilOneIsMade() {
        try (Server server = new Server(directory, Map.of("CRONIQ_API_KEY", OLD))) {
            server.anonymous.key(OLD).get("/v1/who").expect(401);
            LocalAccounts local = server.commandLine();
            assertThat(local.hasUsers().await()).isFalse();
            assertThatThrownBy(() -> local.resetPassword("admin", null).await()).hasMessageContaining("croniq init");

            String password = local.createAdmin("admin", null).await();
            String key = local.createDefaultClient(null, List.of(Scope.ADMIN)).await();

            server.login("admin", password).expect(200);
            server.anonymous.key(key).get("/v1/users").expect(200);
            assertThatThrownBy(() -> local.createDefaultClient(null, List.of(Scope.ADMIN))
                            .await())
                    .hasMessageContaining("already");
        }
    }

    @Test
    void theAdminIsMadeOnceAndTokensOutlastARestart() throws IOException {
        Path secret = Files.writeString(directory.resolve("secret"), "\uFEFF" + PASSWORD + "\r\n");
        String token;
        try (Server server = new Server(
                directory, Map.of("CRONIQ_ADMIN_USER", "root", "CRONIQ_ADMIN_PASSWORD_FILE", secret.toString()))) {
            token = server.login("root", PASSWORD).expect(200).get("access_token");
        }
        try (Server server = new Server(directory, Map.of("CRONIQ_ADMIN_PASSWORD", "another one"))) {
            assertThat(server.anonymous
                            .bearer(token)
                            .get("/v1/users")
                            .expect(200)
                            .json())
                    .hasSize(1);
        }
    }

    @Test
    void aNewJwtSecretVoidsTokensUnlessTheOldOneIsNamed() {
        String token;
        try (Server server =
                new Server(directory, Map.of("CRONIQ_ADMIN_PASSWORD", PASSWORD, "CRONIQ_JWT_SECRET", OLD))) {
            token = server.login("admin", PASSWORD).get("access_token");
        }
        try (Server server = new Server(directory, Map.of("CRONIQ_JWT_SECRET", NEW))) {
            server.anonymous.bearer(token).get("/v1/who").expect(401);
        }
        try (Server server =
                new Server(directory, Map.of("CRONIQ_JWT_SECRET", NEW, "CRONIQ_JWT_SECRET_PREVIOUS", OLD))) {
            server.anonymous.bearer(token).get("/v1/who").expect(200);
        }
    }

    @Test
    void aDeclaredClientChangesOnlyOnRequestAndItsOldKeyFadesOut() {
        String path;
        try (Server server = declaring(OLD, "work:poll", "0")) {
            var who = server.anonymous.key(OLD).get("/v1/who").expect(200);
            assertThat(who.text()).contains("\"etl-eu\"", "etl:*");
            path = "/v1/api-clients/" + who.get("id");
            assertThat(server.signIn("admin").delete(path).expect(409).get("error"))
                    .isEqualTo("env_managed");
        }
        try (Server server = declaring(NEW, "work:ack", "0")) {
            server.anonymous.key(NEW).get("/v1/who").expect(401);
        }
        try (Server server = declaring(NEW, "work:poll, work:ack", "1")) {
            assertThat(server.anonymous.key(OLD).get("/v1/who").expect(200).text())
                    .contains("work:ack");
            var stream = server.anonymous.key(OLD).lines("/v1/stream");
            server.advance(Duration.ofMinutes(15));
            assertThat(stream).contains("event: error");
            server.anonymous.key(OLD).get("/v1/who").expect(401);
            server.anonymous.key(NEW).get("/v1/who").expect(200);
        }
        try (Server server = new Server(directory, Map.of())) {
            server.signIn("admin").delete(path).expect(204);
        }
    }

    @Test
    void aRevokedKeyIsNotBroughtBackByARestart() {
        try (Server server = declaring(OLD, "admin", "1")) {
            Client admin = server.signIn("admin");
            admin.delete("/v1/api-keys/"
                            + admin.get("/v1/api-keys")
                                    .json()
                                    .get(0)
                                    .get("key_id")
                                    .asText())
                    .expect(204);
        }
        try (Server server = declaring(OLD, "admin", "1")) {
            server.anonymous.key(OLD).get("/v1/who").expect(401);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CRONIQ_ADMIN_PASSWORD=tiny", "CRONIQ_ADMIN_PASSWORD_FILE=missing", "CRONIQ_INIT_API_KEY=hunter2",
                "CRONIQ_API_CLIENT_A_SCOPES=admin", "CRONIQ_API_CLIENT_A_KEY=croniq_abc",
                        "CRONIQ_API_CLIENT_A_SCOPE=admin",
                "CRONIQ_API_KEY_RECONCILE=maybe", "CRONIQ_API_KEY_ROTATION_GRACE=soon", "CRONIQ_REQUIRE_TOTP=sure",
                "CRONIQ_TRUSTED_PROXIES=10.0.0.0/99", "CRONIQ_APP_URL=example.com"
            })
    void aWrongVariableStopsTheStartAndIsNamed(String setting) {
        String[] parts = setting.split("=", 2);
        assertThatThrownBy(() -> new Server(directory, Map.of(parts[0], parts[1])).close())
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(parts[0].replaceFirst("_(KEY|SCOPES)$", ""))
                .hasMessageNotContainingAny("tiny", "hunter2", "croniq_abc");
    }

    private Server declaring(String key, String scopes, String reconcile) {
        return new Server(
                directory,
                Map.of(
                        "CRONIQ_ADMIN_PASSWORD", PASSWORD,
                        "CRONIQ_API_CLIENT_ETL_EU_KEY", key,
                        "CRONIQ_API_CLIENT_ETL_EU_SCOPES", scopes,
                        "CRONIQ_API_CLIENT_ETL_EU_JOB_KEYS", "etl:*",
                        "CRONIQ_API_KEY_RECONCILE", reconcile));
    }
}
