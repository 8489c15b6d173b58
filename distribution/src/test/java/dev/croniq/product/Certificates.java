package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.net.PemKeyCertOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A private authority, and certificates for servers on loopback. */
record Certificates(Path folder) {
    private static final String NAMES = "san=dns:localhost,dns:behind.test";

    enum Kind {
        GOOD("-signer ca -ext " + NAMES, ""),
        WRONG_NAME("-signer ca -ext san=dns:other.test", "its certificate is for another host name"),
        UNKNOWN_ISSUER("-ext " + NAMES, "set CRONIQ_CA_FILE to a PEM file"),
        EXPIRED("-signer ca -startdate -9d -validity 1 -ext " + NAMES, "its certificate has expired");

        static final List<Kind> BAD = List.of(WRONG_NAME, UNKNOWN_ISSUER, EXPIRED);

        private final String options;
        final String complaint;

        Kind(String options, String complaint) {
            this.options = options;
            this.complaint = complaint;
        }
    }

    static Certificates create(Path folder) throws Exception {
        var made = new Certificates(folder);
        made.generate("ca", "-ext bc:c");
        for (Kind kind : Kind.values()) {
            made.generate(kind.name(), kind.options);
        }
        return made;
    }

    Path authority() {
        return folder.resolve("ca.pem");
    }

    PemKeyCertOptions of(Kind kind) {
        return new PemKeyCertOptions()
                .setCertPath(folder.resolve(kind + ".pem").toString())
                .setKeyPath(folder.resolve(kind + ".key").toString());
    }

    private void generate(String name, String options) throws Exception {
        Path bundle = folder.resolve("bundle.p12");
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", bundle.toString()));
        String rest = "-J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -storepass secret -alias %s -dname CN=%s %s";
        keytool.addAll(List.of(rest.formatted(name, name, options).split(" ")));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(bundle.toFile(), "secret".toCharArray());
        write(name + ".pem", "CERTIFICATE", keys.getCertificate(name).getEncoded());
        write(
                name + ".key",
                "PRIVATE KEY",
                keys.getKey(name, "secret".toCharArray()).getEncoded());
    }

    private void write(String file, String type, byte[] content) throws Exception {
        Files.writeString(
                folder.resolve(file),
                "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                        .formatted(type, Base64.getMimeEncoder().encodeToString(content), type));
    }
}
