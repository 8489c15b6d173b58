package dev.croniq.store.postgres;

import dev.croniq.plugin.SetupException;
import dev.croniq.runner.net.Trust;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether the link to the database is encrypted, and whose certificate it accepts. */
final class PostgresTls {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresTls.class);
    private static final String MODE_VARIABLE = "CRONIQ_PG_SSLMODE";
    private static final String ROOT_VARIABLE = "CRONIQ_PG_ROOT_CERT";
    private static final List<String> MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    /** A value, and the parameter or variable that gave it. */
    private record Given(String by, String value) {}

    private final Map<String, String> environment;
    private final String mode;
    private final @Nullable Given root;

    PostgresTls(PostgresUrl url, Map<String, String> environment) {
        this.environment = environment;
        Optional<Given> named = given(url.settings(), "sslrootcert")
                .or(() -> given(environment, ROOT_VARIABLE))
                .or(() -> given(environment, "PGSSLROOTCERT"));
        Optional<Given> asked = given(url.settings(), "sslmode")
                .or(() -> given(url.settings(), "ssl")
                        .map(ssl -> new Given("ssl", Boolean.parseBoolean(ssl.value()) ? "verify-full" : "prefer")))
                .or(() -> given(environment, MODE_VARIABLE))
                .or(() -> given(environment, "PGSSLMODE"));
        String chosen = asked.map(some -> mode(some, named.orElse(null)))
                .orElse(url.isLocal() && named.filter(PostgresTls::isSystem).isEmpty() ? "prefer" : "verify-full");
        // PostgreSQL speaks no TLS on a socket, so psql too passes over the mode there.
        mode = url.hosts().get(0).isFolder() ? "disable" : chosen;
        root = named.or(() -> verifies() ? psqlsOwnRoot() : Optional.empty()).orElse(null);
        if (mode.equals("require") && !url.isLocal()) {
            LOG.warn(
                    "With sslmode=require, whoever answers in place of {} is believed and gets the password; leave it out, and the server is verified",
                    url);
        }
    }

    /** As the driver takes it. */
    String mode() {
        return mode;
    }

    /** Empty if any certificate will do. The files are read anew for each connection, so they may be renewed. */
    Optional<TrustManagerFactory> authorities() throws SQLException {
        if (mode.equals("disable") || (root == null && !verifies())) {
            return Optional.empty();
        }
        try {
            if (root == null || isSystem(root)) {
                return Optional.of(Trust.from(environment).managers());
            }
            List<Certificate> named = Trust.read(root.by(), root.value());
            return Optional.of(
                    root.by().equals(ROOT_VARIABLE)
                            ? Trust.from(Map.of(Trust.CA_FILE, root.value())).managers()
                            : Trust.only(named));
        } catch (IllegalArgumentException | GeneralSecurityException | IOException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }

    /** The reason and the cure, if the failure is one of TLS. */
    Optional<String> explain(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        if (message.contains("does not support SSL")) {
            return Optional.of("it offers no TLS; turn that on in PostgreSQL or, on a network that you trust,"
                    + " put sslmode=disable in the URL");
        }
        if (message.contains("could not be verified by hostnameverifier")) {
            return Optional.of("its certificate is for another host name; use a name that the certificate lists,"
                    + " or put sslmode=verify-ca in the URL to check only the issuer");
        }
        if (failure.getCause() instanceof IOException cause && cause.getCause() instanceof UnrecoverableKeyException) {
            return Optional.of("sslpassword does not open the file that sslkey names");
        }
        return Trust.from(Map.of()).explain(failure).map(why -> why.contains(Trust.CA_FILE) ? unknownIssuer() : why);
    }

    private String unknownIssuer() {
        String cure = root == null || isSystem(root)
                ? "; set %s to a PEM file with the issuer's certificate"
                        .formatted(root == null ? ROOT_VARIABLE : root.by())
                : "; add the issuer's certificate to %s, which %s names".formatted(root.value(), root.by());
        return "its certificate is from an unknown issuer" + cure;
    }

    private boolean verifies() {
        return mode.startsWith("verify");
    }

    /** Croniq's own variables always check the name. In psql, {@code require} checks the issuer once one is named. */
    private String mode(Given asked, @Nullable Given root) {
        String mode = asked.value().toLowerCase(Locale.ROOT);
        if (!MODES.contains(mode)) {
            throw new SetupException("%s must be one of %s".formatted(asked.by(), String.join(", ", MODES)));
        }
        if (asked.by().equals(MODE_VARIABLE)) {
            return switch (mode) {
                case "disable" -> mode;
                case "allow", "prefer" -> "prefer";
                default -> "verify-full";
            };
        }
        if (root != null && mode.equals("require")) {
            return isSystem(root) || root.by().equals(ROOT_VARIABLE) ? "verify-full" : "verify-ca";
        }
        // SSL_CERT_FILE does not count, since many systems set it for every program.
        return mode.equals("require") && given(environment, Trust.CA_FILE).isPresent() ? "verify-full" : mode;
    }

    private static boolean isSystem(Given root) {
        return root.value().equals("system");
    }

    private static Optional<Given> psqlsOwnRoot() {
        Path file = Path.of(System.getProperty("user.home"), ".postgresql", "root.crt");
        return Files.exists(file)
                ? Optional.of(new Given("the default of sslrootcert", file.toString()))
                : Optional.empty();
    }

    private static Optional<Given> given(Map<String, String> values, String name) {
        String value = values.getOrDefault(name, "").strip();
        return value.isEmpty() ? Optional.empty() : Optional.of(new Given(name, value));
    }
}
