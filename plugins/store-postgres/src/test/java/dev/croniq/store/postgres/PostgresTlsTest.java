package dev.croniq.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The host {@code 127.1} stands for one that is not local: it is not spelt like a local one, and yet it leads to the
 * loopback with no look-up. So does {@code 127.0.1}, which the certificate does not list.
 */
class PostgresTlsTest {
    private static final PostgresServer SERVER = PostgresServer.launch();
    private static final PostgresServer PLAIN = PostgresServer.launch();

    @BeforeAll
    static void turnTlsOn() throws IOException {
        certify("ca", "");
        certify("other", "");
        String signed = " -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:false";
        certify("server", signed + " -addext subjectAltName=DNS:127.1");
        certify("holder", signed);
        openssl("pkcs12 -export -name user -in holder.crt -inkey holder.key -out holder.p12 -passout pass:k3y-s3cret");
        SERVER.sql(SERVER.url("postgres"), "CREATE USER holder");
        SERVER.stop();
        Files.writeString(
                SERVER.home().resolve("data/postgresql.auto.conf"),
                "ssl = on\nssl_cert_file = '../server.crt'\nssl_key_file = '../server.key'\nssl_ca_file = '../ca.crt'\n");
        Files.writeString(
                SERVER.home().resolve("data/pg_hba.conf"),
                "hostssl all holder 127.0.0.1/32 cert\nhost all croniq 127.0.0.1/32 scram-sha-256\n");
        SERVER.start();
    }

    @AfterAll
    static void removeServers() {
        SERVER.close();
        PLAIN.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            127.1     |                                     | CRONIQ_PG_ROOT_CERT=~ca                          | true
            127.1     |                                     | PGSSLROOTCERT=~ca                                | true
            127.1     |                                     | CRONIQ_CA_FILE=~ca                               | true
            127.1     | sslrootcert=system                  | SSL_CERT_FILE=~ca                                | true
            127.1     | sslrootcert=~ca                     | CRONIQ_PG_ROOT_CERT=~other                       | true
            127.1     |                                     | CRONIQ_PG_ROOT_CERT=~ca CRONIQ_CA_FILE=~absent   | true
            127.1     | hostaddr=127.0.0.1&sslmode=verify-full | CRONIQ_CA_FILE=~ca                            | true
            127.0.1   | sslmode=verify-ca&sslrootcert=~ca   |                                                  | true
            127.0.1   | sslmode=require                     | CRONIQ_PG_SSLMODE=verify-full                    | true
            127.0.1   |                                     | CRONIQ_PG_SSLMODE=Disable PGSSLMODE=verify-full  | false
            127.0.1   |                                     | PGSSLMODE=disable                                | false
            127.1     | sslmode=require                     | CRONIQ_CA_FILE=~ca                               | true
            127.1     | sslmode=require                     | SSL_CERT_FILE=~other                             | true
            127.0.0.1 |                                     | CRONIQ_CA_FILE=~other                            | true
            """)
    void theseConnect(String host, String query, String variables, boolean encrypted) throws SQLException {
        assertThat(isEncrypted(url(SERVER, host, query), environment(variables)))
                .isEqualTo(encrypted);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            127.1     |                                    |                             | unknown issuer; set CRONIQ_PG_ROOT_CERT
            127.1     |                                    | CRONIQ_CA_FILE=~other       | unknown issuer; set CRONIQ_PG_ROOT_CERT
            127.1     |                                    | CRONIQ_PG_ROOT_CERT=~other  | other.crt, which CRONIQ_PG_ROOT_CERT names
            127.1     | sslrootcert=~other                 | CRONIQ_CA_FILE=~ca          | other.crt, which sslrootcert names
            127.1     | sslmode=require&sslrootcert=~other |                             | unknown issuer
            127.0.0.1 |                                    | CRONIQ_PG_SSLMODE=require   | unknown issuer
            127.0.0.1 |                                    | CRONIQ_PG_ROOT_CERT=~other  | unknown issuer
            127.0.0.1 | sslrootcert=system                 |                             | unknown issuer
            127.1     | sslmode=require                    | CRONIQ_CA_FILE=~other       | unknown issuer
            127.0.0.1 | ssl=true                           |                             | unknown issuer
            127.0.1   |                                    | CRONIQ_PG_ROOT_CERT=~ca     | for another host name
            127.0.1   | sslmode=require                    | CRONIQ_PG_ROOT_CERT=~ca     | for another host name
            127.0.1   | sslrootcert=system                 | SSL_CERT_FILE=~ca           | for another host name
            127.1     |                                    | CRONIQ_PG_ROOT_CERT=~absent | absent.crt, which does not exist
            127.1     |                                    | CRONIQ_PG_SSLMODE=maybe     | CRONIQ_PG_SSLMODE must be one of
            """)
    void theseAreRefusedWithTheCure(String host, String query, String variables, String message) {
        assertThatThrownBy(() -> isEncrypted(url(SERVER, host, query), environment(variables)))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(message)
                .hasMessageNotContainingAny(PostgresServer.PASSWORD, "PKIX", "\n");
    }

    @Test
    void aServerWithNoTlsIsTakenOnlyIfItIsLocalOrTheUserSaysSo() throws SQLException {
        assertThatThrownBy(() -> isEncrypted(url(PLAIN, "127.1", null), Map.of()))
                .hasMessageContainingAll("it offers no TLS", "sslmode=disable");
        assertThat(isEncrypted(url(PLAIN, "127.1", "sslmode=disable"), Map.of()))
                .isFalse();
        assertThat(isEncrypted(url(PLAIN, "127.1", null), Map.of("CRONIQ_PG_SSLMODE", "prefer")))
                .isFalse();
        assertThat(isEncrypted(url(PLAIN, "127.0.0.1", null), Map.of())).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            localhost                    | prefer
            [::1],127.3.2.1              | prefer
            localhost,db                 | verify-full
            localhost.example.com        | verify-full
            127.0.0.1.example.com        | verify-full
            10.0.0.5                     | verify-full
            localhost?hostaddr=10.0.0.5  | verify-full
            """)
    void onlyALoopbackIsLocal(String hosts, String mode) {
        assertThat(new PostgresTls(PostgresUrl.parse("postgres://" + hosts, Map.of()), Map.of()).mode())
                .isEqualTo(mode);
    }

    @Test
    void aClientsKeySignsInAndItsPasswordIsInNoLog() throws SQLException {
        String url = "postgres://holder@127.1:%d/postgres?".formatted(SERVER.port());
        Map<String, String> environment = environment("CRONIQ_CA_FILE=~ca");
        assertThat(isEncrypted(url + files("sslcert=~holder&sslkey=") + SERVER.home() + "/holder.key", environment))
                .isTrue();

        String locked = url + "sslkey=" + SERVER.home() + "/holder.p12&sslpassword=k3y-s3cret";
        List<String> logged = new ArrayList<>();
        Handler keep = new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord record) {
                logged.add(new SimpleFormatter().format(record));
            }
        };
        Logger driver = Logger.getLogger("org.postgresql");
        driver.addHandler(keep);
        driver.setLevel(Level.ALL);
        try {
            assertThat(isEncrypted(locked, environment)).isTrue();
            assertThatThrownBy(() -> isEncrypted(locked + "-wrong", environment))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("sslpassword")
                    .hasMessageNotContaining("k3y-s3cret");
        } finally {
            driver.setLevel(null);
            driver.removeHandler(keep);
        }
        assertThat(String.join("", logged)).contains("jdbc:postgresql://").doesNotContain("k3y-s3cret");
    }

    private static boolean isEncrypted(String url, Map<String, String> environment) throws SQLException {
        PostgresBackend backend = PostgresBackend.connect(url, environment);
        try (Connection connection = backend.connectWriter();
                ResultSet own = connection
                        .createStatement()
                        .executeQuery("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")) {
            return own.next() && own.getBoolean(1);
        } finally {
            backend.close();
        }
    }

    private static String url(PostgresServer server, String host, String query) {
        return server.url("postgres").replace("127.0.0.1", host) + (query == null ? "" : "?" + files(query));
    }

    private static Map<String, String> environment(String variables) {
        Map<String, String> environment = new HashMap<>();
        for (String variable :
                variables == null ? new String[0] : files(variables).split(" ")) {
            environment.put(variable.split("=", 2)[0], variable.split("=", 2)[1]);
        }
        return environment;
    }

    /** {@code ~NAME} is the file of that certificate. */
    private static String files(String text) {
        return text.replaceAll("~(\\w+)", SERVER.home() + "/$1.crt");
    }

    private static void certify(String name, String more) {
        openssl("req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=%1$s -keyout %1$s.key -out %1$s.crt%2$s"
                .formatted(name, more));
    }

    private static void openssl(String arguments) {
        SERVER.runAsOwner("openssl", arguments.split(" "));
    }
}
