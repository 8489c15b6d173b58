package dev.croniq.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.Environment;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.port.HttpSettings;
import dev.croniq.port.ListenAddress;
import dev.croniq.testing.Certificates;
import dev.croniq.testing.Client;
import io.vertx.core.Future;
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
        HttpApi api = new HttpApi(
                vertx, null, HttpSettings.of(ListenAddress.parse("127.0.0.1:0"), tls, new Environment(Map.of())));
        api.get("/hello", Operation.None.class, (caller, none) -> Future.succeededFuture(1))
                .open();
        int port = api.listen().await().actualPort();

        SSLContext trust = SSLContext.getInstance("TLS");
        trust.init(
                null,
                new PemTrustOptions()
                        .addCertPath(tls.certificate().toString())
                        .getTrustManagerFactory(vertx)
                        .getTrustManagers(),
                null);
        Client client =
                new Client(HttpClient.newBuilder().sslContext(trust).build(), "https://127.0.0.1:" + port, Map.of());

        assertThat(client.get("/hello").expect(200).text()).isEqualTo("1");
    }
}
