package dev.croniq.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.SetupException;
import java.util.Map;
import org.junit.jupiter.api.Test;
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
            """)
    void urlsReadAsInPsql(String text, String hosts, String database, String user, String password) {
        assertThat(PostgresUrl.parse(text)).isEqualTo(new PostgresUrl(hosts, database, user, password, null, Map.of()));
    }

    @Test
    void parametersGetTheDriversNames() {
        PostgresUrl url = PostgresUrl.parse(
                "postgres://u:s3cret@db/jobs?sslmode=verify-full&connect_timeout=3&currentSchema=s&target_session_attrs=read-write");
        assertThat(url.schema()).isEqualTo("s");
        assertThat(url.jdbc(url.settings()))
                .isEqualTo("jdbc:postgresql://db:5432/jobs?connectTimeout=3&sslmode=verify-full");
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
                "postgres://u:s3cret@db:99999/jobs",
                "postgres://u:s3cret@db/jobs?sslmod=require"
            })
    void aMistypedUrlIsRefusedWithoutShowingThePassword(String text) {
        assertThatThrownBy(() -> PostgresUrl.parse(text))
                .isInstanceOf(SetupException.class)
                .hasMessageStartingWith("cannot read the PostgreSQL URL")
                .hasMessageNotContaining("s3cret")
                .hasNoCause();
    }
}
