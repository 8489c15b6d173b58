package dev.croniq.croniqfile;

import static dev.croniq.croniqfile.Loads.load;
import static dev.croniq.croniqfile.Loads.onlyError;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Secrets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @Test
    void whatACommandTakesFromTheEnvironmentReachesTheRunnerAndNothingElse() {
        Croniqfile file = load("""
                vars { T {$TOKEN:unused} }
                job a:b { disabled; runner exec { args run {vars.T} {$UNSET:plain}; user {env.WHO}; env { PIN {env.PIN} } } }
                """);

        Command real = file.definitions().jobs().get(0).command();
        Command shown = file.maskedDefinitions().jobs().get(0).command();
        assertThat(real.argv()).containsExactly("run", "s3cret-token", "plain");
        assertThat(shown)
                .isEqualTo(real.withArgv(List.of("run", "***", "plain")).withEnv(Map.of("PIN", "***")));
        assertThat(shown.user()).isEqualTo("deploy");
        assertThat(Json.write(file.sources()) + file + file.secrets()).doesNotContain("s3cret-token");
        assertThat(file.secrets().mask("took 42 ms with s3cret-token!")).isEqualTo("took 42 ms with ***!");
    }

    @Test
    void anHttpJobsSecretsAreMaskedToo() {
        Croniqfile file = load(
                "job a:b { disabled; runner http { url http://h/x; header Authorization Bearer {env.TOKEN}; body {env.TOKEN} } }");

        assertThat(file.definitions().jobs().get(0).command().headers())
                .isEqualTo(Map.of("Authorization", "Bearer s3cret-token"));
        assertThat(Json.write(file.maskedDefinitions()) + Json.write(file.sources()))
                .contains("Bearer ***")
                .doesNotContain("s3cret-token");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"url {env.TOKEN}", "url http://me:s3cret-token@h/", "url http://h; header Host {env.TOKEN}"})
    void aFaultyHttpJobIsRefusedWithoutQuotingIt(String parts) {
        assertThat(Loads.onlyError("job a:b { disabled; runner http { %s } }".formatted(parts)))
                .containsAnyOf("URL", "header")
                .doesNotContain("s3cret-token");
    }

    @Test
    void overlappingAndMultiLineSecretsAreMaskedWhole() {
        Secrets secrets = Secrets.of(List.of("abcdef", "defghi", "first line\nsecond line", ""));

        assertThat(secrets.mask("<abcdefghi> second line")).isEqualTo("<***> ***");
        assertThat(secrets.mask("")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "server { db postgres://me:hunter2@host/db }",
                "server { db \"postgres://me:hunter2%40x@host/db?sslmode=require\" }",
                "server { db \"postgres://me:a@hunter2@host/db\" }",
                "server { db \"postgres://host/db?user=me&password=hunter2\" }",
                "server { db {$UNSET:postgres://me:hunter2@host/db} }",
                "vars { DB postgres://me:hunter2@host/db }\nserver { db {vars.DB} }",
            })
    void theDatabasePasswordIsNotInTheSourcesThatGetStored(String text) {
        Croniqfile file = load(text + "\njob a:b { disabled }");

        assertThat(file.settings().db()).contains("hunter2");
        assertThat(Json.write(file.sources())
                        + file.settings().masked()
                        + file.secrets().mask(file.settings().db()))
                .doesNotContain("hunter2");
        assertThat(Loads.LOADER.load(file.sources()).definitions()).isEqualTo(file.definitions());
    }

    @Test
    void aPasswordThatJobsWouldLoseInTheStoreIsRefused() {
        assertThat(onlyError("""
                vars { DB postgres://me:hunter2@host/db }
                server { db {vars.DB} }
                job a:b { disabled; runner exec { args psql {vars.DB} } }
                """)).contains("only 'db' may use it");
    }

    @Test
    void anErrorDoesNotQuoteTheDatabasePassword() {
        assertThat(Loads.errors("server { db postgres://me:hunter2@host/db?sslmode=require }")
                        .get(0)
                        .render())
                .contains("me:***@host")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "server { db {env.TOKEN} }",
                "server { db {$TOKEN:x} }",
                "vars { A {file.pom.xml} }; server { db {vars.A} }",
                "import pom.xml"
            })
    void textFromARequestReadsNothingFromThisMachine(String text) {
        assertThat(onlyError(() -> Loads.LOADER.loadUntrusted(text))).contains("text sent through the API cannot");
    }
}
