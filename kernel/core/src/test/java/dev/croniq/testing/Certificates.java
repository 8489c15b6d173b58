package dev.croniq.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.port.HttpSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

public final class Certificates {
    private Certificates() {}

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
