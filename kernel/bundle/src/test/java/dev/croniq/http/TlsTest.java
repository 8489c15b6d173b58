package dev.croniq.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.Croniq;
import dev.croniq.port.HttpSettings;
import dev.croniq.testing.Certificates;
import dev.croniq.testing.Client;
import io.vertx.core.Vertx;
import io.vertx.core.net.PemTrustOptions;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private final Vertx vertx = Vertx.vertx();

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    @Test
    void servesHttpsFromPemFiles(@TempDir Path directory) throws Exception {
        HttpSettings.Tls tls = Certificates.selfSigned(directory, "ip:127.0.0.1");
        try (Croniq croniq = Croniq.builder()
                .listen("127.0.0.1:0")
                .tls(tls.certificate(), tls.key())
                .start()) {
            int port = croniq.url().getPort();

            SSLContext trust = SSLContext.getInstance("TLS");
            trust.init(
                    null,
                    new PemTrustOptions()
                            .addCertPath(tls.certificate().toString())
                            .getTrustManagerFactory(vertx)
                            .getTrustManagers(),
                    null);
            Client client = new Client(
                    HttpClient.newBuilder().sslContext(trust).build(), "https://127.0.0.1:" + port, Map.of());

            assertThat(client.get("/ready").expect(200).get("role")).isEqualTo("leader");
        }
    }
}
