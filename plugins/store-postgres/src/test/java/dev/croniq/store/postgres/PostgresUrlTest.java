package dev.croniq.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://u:p@db/jobs                       | db:5432             | jobs  | u   | p
            POSTGRESQL://u@db:6432                       | db:6432             | u     | u   |
            jdbc:postgresql://db/jobs?user=u&password=p  | db:5432             | jobs  | u   | p
            postgres://u:p@a:1,[::1]:2,c_d/j%20k         | a:1,[::1]:2,c_d:5432 | j k  | u   | p
            postgres://u%40x:a+b%2F%25@db/jobs           | db:5432             | jobs  | u@x | a+b/%
            postgres://u:p@s:s#@db/jobs                  | db:5432             | jobs  | u   | p@s:s#
            postgres:///?user=u&password=p@&dbname=jobs  | localhost:5432      | jobs  | u   | p@
            postgres://u@%2Frun%2Fpg:6/jobs              | /run/pg:6           | jobs  | u   |
            postgres://u@/jobs?host=/run/pg              | /run/pg:5432        | jobs  | u   |
            postgres://u@db/jobs?host=a,::1&port=7       | a:7,[::1]:7         | jobs  | u   |
            """)
    void urlsReadAsInPsql(String text, String hosts, String database, String user, String password) {
        PostgresUrl url = PostgresUrl.parse(text, Map.of());
        assertThat(url).hasToString("postgres://%s@%s/%s".formatted(user, hosts, database));
        assertThat(url.password()).isEqualTo(password);
        assertThat(url.settings()).isEmpty();
    }

    @Test
    void variablesFillInWhatTheUrlLeavesOut() {
        Map<String, String> environment = Map.of(
                "PGHOST",
                "far",
                "PGPORT",
                "6432",
                "PGUSER",
                "v",
                "PGPASSWORD",
                "w",
                "PGDATABASE",
                "d",
                "PGAPPNAME",
                "");
        assertThat(PostgresUrl.parse("postgres://", environment))
                .hasToString("postgres://v@far:6432/d")
                .extracting(PostgresUrl::password, PostgresUrl::settings)
                .containsExactly("w", Map.of());
        assertThat(PostgresUrl.parse("postgres://u:p@db:1/jobs", environment))
                .hasToString("postgres://u@db:1/jobs")
                .returns("p", PostgresUrl::password);
    }

    @Test
    void aServiceComesBetweenTheUrlAndTheVariables(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("services"), "[jobs]\nhost=db\nport=7\ndbname=d\nuser=s\n");
        System.setProperty("org.postgresql.pgservicefile", file.toString());
        try {
            assertThat(PostgresUrl.parse("postgres://u@", Map.of("PGSERVICE", "jobs", "PGHOST", "other")))
                    .hasToString("postgres://u@db:7/d");
            assertThatThrownBy(() -> PostgresUrl.parse("postgres://?service=absent", Map.of()))
                    .hasMessageContaining("PGSERVICEFILE");
        } finally {
            System.clearProperty("org.postgresql.pgservicefile");
        }
    }

    @Test
    void parametersGetTheDriversNames() {
        PostgresUrl url = PostgresUrl.parse(
                "postgres://u:s3cret@db/jobs?sslmode=verify-full&connect_timeout=3&currentSchema=s&target_session_attrs=read-write&sslpassword=s3cret",
                Map.of());
        assertThat(url.schema()).isEqualTo("s");
        assertThat(url.settings())
                .isEqualTo(Map.of("connectTimeout", "3", "sslmode", "verify-full", "sslpassword", "s3cret"));
        assertThat(url.jdbc()).isEqualTo("jdbc:postgresql://db:5432/jobs");
        assertThat(url).hasToString("postgres://u@db:5432/jobs");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://u:s3cret/x@db/jobs",
                "postgres://u:12/s3cret@db",
                "postgres://u:1?s3cret=x@db/jobs",
                "postgres://u:s3cret%@db/jobs",
                "postgres://u:s3cret",
                "postgres://u@db/jobs?keepalives_idle=s3cret",
                "postgres://u:s3cret@/jobs?host=/run/pg,db",
                "postgres://u:s3cret@/jobs?host=a,b,c&port=1,2",
                "postgres://u:s3cret@db:99999/jobs",
                "postgres://u:s3cret@db/jobs?sslmod=require"
            })
    void aMistypedUrlIsRefusedWithoutShowingThePassword(String text) {
        assertThatThrownBy(() -> PostgresUrl.parse(text, Map.of()))
                .isInstanceOf(SetupException.class)
                .hasMessageStartingWith("cannot read the PostgreSQL URL")
                .hasMessageNotContaining("s3cret")
                .hasNoCause();
    }
}
