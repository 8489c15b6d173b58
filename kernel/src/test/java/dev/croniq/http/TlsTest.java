package dev.croniq.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.operations.Operation;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class TlsTest {
    private final Vertx vertx = Vertx.vertx();

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    @Test
    void servesHttpsFromPemFiles(@TempDir Path directory) throws Exception {
        HttpSettings.Tls tls = selfSigned(directory, "ip:127.0.0.1");
        HttpApi api = new HttpApi(vertx, null, HttpSettings.of("127.0.0.1", 0, tls, Map.of()));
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

    public static HttpSettings.Tls selfSigned(Path directory, String name) throws Exception {
        Path bundle = directory.resolve("bundle.p12");
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", bundle.toString()));
        keytool.addAll(
                List.of(("-genkeypair -keyalg EC -alias a -storepass secret -dname CN=a -ext san=" + name).split(" ")));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(bundle.toFile(), "secret".toCharArray());
        Path certificate = pem(
                directory.resolve("cert.pem"),
                "CERTIFICATE",
                keys.getCertificate("a").getEncoded());
        Path key = pem(
                directory.resolve("key.pem"),
                "PRIVATE KEY",
                keys.getKey("a", "secret".toCharArray()).getEncoded());
        return new HttpSettings.Tls(certificate, key);
    }

    private static Path pem(Path file, String type, byte[] content) throws IOException {
        return Files.writeString(
                file,
                "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                        .formatted(type, Base64.getMimeEncoder().encodeToString(content), type));
    }
}
