package dev.croniq.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.croniq.Croniq;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.port.HttpSettings;
import dev.croniq.testing.Certificates;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CertificateRenewalTest {
    private static HttpSettings.Tls first;
    private static HttpSettings.Tls second;

    @TempDir
    Path folder;

    @BeforeAll
    static void issue(@TempDir Path one, @TempDir Path other) throws Exception {
        first = Certificates.selfSigned(one, "ip:127.0.0.1");
        second = Certificates.selfSigned(other, "ip:127.0.0.1");
    }

    private Croniq start(Path certificate, Path key) throws IOException {
        return Croniq.builder()
                .listen("127.0.0.1:0")
                .croniqfile(Files.writeString(folder.resolve("Croniqfile"), ""))
                .tls(certificate, key)
                .start();
    }

    @Test
    void aSwappedSymlinkIsFollowedUnasked() throws Exception {
        Path live = Files.createSymbolicLink(folder.resolve("live"), first.key().getParent());
        try (Croniq server = start(live.resolve("cert.pem"), live.resolve("key.pem"))) {
            assertThat(shownBy(server)).isEqualTo(certificate(first));
            Files.move(
                    Files.createSymbolicLink(
                            folder.resolve("next"), second.key().getParent()),
                    live,
                    StandardCopyOption.ATOMIC_MOVE);
            await().atMost(Duration.ofSeconds(60)).until(() -> shownBy(server).equals(certificate(second)));
        }
    }

    @Test
    void aReloadTakesAWholePairAndKeepsTheOldOneOtherwise() throws Exception {
        Path certificate = Files.copy(first.certificate(), folder.resolve("cert.pem"));
        Path key = Files.copy(first.key(), folder.resolve("key.pem"));
        String renewed = Files.readString(second.certificate());
        try (Croniq server = start(certificate, key)) {
            Files.writeString(certificate, renewed);
            assertThat(reload(server))
                    .singleElement()
                    .asString()
                    .contains("old certificate stays", "another certificate");

            Files.delete(key);
            assertThat(reload(server)).singleElement().asString().contains("cannot read " + key);

            Files.copy(second.key(), key);
            for (String unfinished : List.of("", renewed.substring(0, 200), renewed + renewed.substring(0, 200))) {
                Files.writeString(certificate, unfinished);
                assertThat(reload(server)).singleElement().asString().contains(certificate.toString());
            }
            assertThat(shownBy(server)).isEqualTo(certificate(first));

            Files.writeString(certificate, renewed);
            assertThat(reload(server)).isEmpty();
            assertThat(shownBy(server)).isEqualTo(certificate(second));
        }
    }

    @ParameterizedTest
    @CsvSource({"-9d, it expired at", "+9d, it is not valid before"})
    void aCertificateThatIsOutOfDateReplacesNoneAndNeedsAttention(String start, String why) throws Exception {
        var stale = Certificates.selfSigned(
                Files.createDirectory(folder.resolve("stale")), "ip:127.0.0.1 -validity 1 -startdate " + start);
        Path live = Files.createSymbolicLink(folder.resolve("live"), stale.key().getParent());
        try (Croniq server = start(live.resolve("cert.pem"), live.resolve("key.pem"))) {
            assertThat(findings(server)).singleElement().asString().contains("clients refuse", why);

            Files.delete(live);
            Files.createSymbolicLink(live, first.key().getParent());
            assertThat(reload(server)).isEmpty();
            assertThat(findings(server)).isEmpty();

            Files.delete(live);
            Files.createSymbolicLink(live, stale.key().getParent());
            assertThat(reload(server))
                    .isEqualTo(findings(server))
                    .singleElement()
                    .asString()
                    .contains("old certificate stays", why);
            assertThat(shownBy(server)).isEqualTo(certificate(first));
        }
    }

    @Test
    void aPairThatDoesNotMatchStopsTheStart() {
        assertThatThrownBy(() -> start(first.certificate(), second.key()))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("the key belongs to another certificate");
    }

    private static List<String> findings(Croniq server) {
        return server.operations().attention().diagnostics(Caller.SYSTEM, new Operation.None()).await().stream()
                .map(finding -> finding.detail())
                .toList();
    }

    private static List<String> reload(Croniq server) {
        return server.operations()
                .reload()
                .reload(Caller.SYSTEM, new Reload.Request(false))
                .await()
                .warnings();
    }

    private static Certificate shownBy(Croniq server) throws Exception {
        KeyStore both = KeyStore.getInstance("PKCS12");
        both.load(null, null);
        both.setCertificateEntry("first", certificate(first));
        both.setCertificateEntry("second", certificate(second));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(both);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        try (SSLSocket socket = (SSLSocket) context.getSocketFactory()
                .createSocket("127.0.0.1", server.url().getPort())) {
            return socket.getSession().getPeerCertificates()[0];
        }
    }

    private static Certificate certificate(HttpSettings.Tls files) throws Exception {
        try (InputStream in = Files.newInputStream(files.certificate())) {
            return CertificateFactory.getInstance("X.509").generateCertificate(in);
        }
    }
}
