package dev.croniq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.croniq.Croniq;
import io.vertx.ext.auth.impl.Codec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SignInCommandsTest {
    private static final String KEY = "croniq_sign_in_test_0123456789";
    private static final String PASSWORD = "a long password";

    private Croniq croniq;
    private String url;
    private Terminal admin;

    @BeforeAll
    void start(@TempDir Path folder) {
        croniq = Croniq.builder()
                .dataDirectory(folder)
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
    void aLoginTakesTheSecondStep(@TempDir Path home) throws GeneralSecurityException {
        Terminal person = new Terminal(Map.of("XDG_CONFIG_HOME", home.toString(), "CRONIQ_URL", url));
        person.run("login", "--password", PASSWORD).ok();
        JsonNode setup = person.run("totp", "setup", "--json").json();
        person.run("totp", "confirm", codeOf(setup.get("secret").asText())).ok();

        person.run("login", "--password", PASSWORD).failed(2, "give --code");
        person.run("login", "--password", PASSWORD, "--code", "wrong").failed(4, "the code is wrong");
        person.run(
                        "login",
                        "--password",
                        PASSWORD,
                        "--code",
                        setup.at("/recovery_codes/0").asText())
                .ok();
        assertThat(person.run("totp").ok()).contains("9 recovery codes");
        assertThat(person.run("sign-ins").ok()).contains("nowhere");

        admin.run("totp", "reset", "admin").ok();
        assertThat(person.run("totp").ok()).contains("is off");
    }

    @Test
    void anInvitationThatCannotBeMailedIsPrinted() {
        Terminal.Result made = admin.run("invitations", "create", "ada@example.com", "--role", "operator");
        assertThat(made.ok()).startsWith(url + "/accept-invitation#");
        assertThat(made.err()).contains("no mail was sent", "CRONIQ_APP_URL");
        assertThat(admin.run("invitations").ok()).contains("ada@example.com", "operator");
        admin.run("invitations", "revoke", "ada@example.com").ok();
        assertThat(admin.run("invitations", "--json").json()).isEmpty();
    }

    @Test
    void inGitHubActionsACommandSendsTheJobsTokenAndShowsWhyItIsRefused() throws IOException {
        List<String> asked = new CopyOnWriteArrayList<>();
        String claims = Base64.getUrlEncoder()
                .encodeToString("{\"iss\":\"https://ci.invalid\"}".getBytes(StandardCharsets.UTF_8));
        HttpServer actions = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        actions.createContext("/", exchange -> {
            asked.add(exchange.getRequestHeaders().getFirst("Authorization") + " "
                    + exchange.getRequestURI().getQuery());
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write("{\"value\":\"eyJ9.%s.e30\"}".formatted(claims).getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
        actions.start();
        try {
            new Terminal(Map.of(
                            "CRONIQ_URL",
                            url,
                            "ACTIONS_ID_TOKEN_REQUEST_URL",
                            "http://127.0.0.1:%d/?v=2"
                                    .formatted(actions.getAddress().getPort()),
                            "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
                            "job"))
                    .run("api", "POST", "/v1/trigger", "{}")
                    .failed(4, "no rule trusts the issuer https://ci.invalid");
        } finally {
            actions.stop(0);
        }
        assertThat(asked).containsExactly("Bearer job v=2&audience=" + url);
    }

    private static String codeOf(String secret) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA1");
        mac.init(new SecretKeySpec(Codec.base32Decode(secret), "HmacSHA1"));
        byte[] hash = mac.doFinal(ByteBuffer.allocate(8)
                .putLong(System.currentTimeMillis() / 30_000)
                .array());
        return "%06d".formatted((ByteBuffer.wrap(hash).getInt(hash[19] & 15) & Integer.MAX_VALUE) % 1_000_000);
    }
}
