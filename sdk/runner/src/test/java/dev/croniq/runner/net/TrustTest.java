package dev.croniq.runner.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrustTest {
    @TempDir
    Path folder;

    private static X509TrustManager manager(Trust trust) {
        return (X509TrustManager) trust.managers().getTrustManagers()[0];
    }

    @Test
    void aFileReadsAsPeopleSaveItAndJavasAuthoritiesStay() throws Exception {
        var javas = manager(Trust.from(Map.of())).getAcceptedIssuers();
        String block = "-----BEGIN CERTIFICATE-----\r\n%s\r\n-----END CERTIFICATE-----";
        String file = Files.writeString(
                        folder.resolve("ca.pem"),
                        "\uFEFF" + block.formatted(Base64.getMimeEncoder().encodeToString(javas[0].getEncoded()))
                                + "\r\n\r\n# Müller's\n-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n"
                                + block.formatted(Base64.getEncoder().encodeToString(javas[1].getEncoded())))
                .toString();
        Trust trust = Trust.from(Map.of(Trust.CA_FILE, file));

        assertThat(trust.privateAuthorities()).containsExactly(javas[0], javas[1]);
        assertThat(manager(trust).getAcceptedIssuers()).contains(javas);
    }

    @ParameterizedTest
    @CsvSource({
        "CRONIQ_CA_FILE, , which does not exist",
        "SSL_CERT_FILE, '', which holds no PEM certificate",
        "CRONIQ_CA_FILE, -----BEGIN PRIVATE KEY-----, which holds no PEM certificate",
        "CRONIQ_CA_FILE, '# ours\n-----BEGIN CERTIFICATE-----\nMIIB', whose certificate at line 2 is damaged"
    })
    void aFaultyFileIsNamed(String setting, String content, String fault) throws Exception {
        Path file = folder.resolve("ca.pem");
        if (content != null) {
            Files.writeString(file, content);
        }
        Trust trust = Trust.from(Map.of(setting, file.toString()));

        assertThatThrownBy(trust::context).hasMessageStartingWith("%s names %s, %s", setting, file, fault);
    }
}
