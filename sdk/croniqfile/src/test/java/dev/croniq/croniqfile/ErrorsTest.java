package dev.croniq.croniqfile;

import static dev.croniq.croniqfile.Loads.errors;
import static dev.croniq.croniqfile.Loads.load;
import static dev.croniq.croniqfile.Loads.onlyError;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.croniq.plugin.language.BlockChecker;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Problems;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorsTest {
    @Test
    void everyErrorIsReportedAtOnceWithItsPlaceLineAndSuggestion() {
        String text = """
                job a:b {
                \ttimout 5m
                  every day at 25:00
                  tags a, b
                }
                sever { listen :1 }
                """;

        assertThat(errors(text))
                .extracting(Diagnostic::line, Diagnostic::column)
                .containsExactly(tuple(2, 2), tuple(3, 3), tuple(4, 9), tuple(6, 1));
        assertThat(errors(text).get(0).render()).isEqualTo("""
                error: Croniqfile:2:2: unknown directive 'timout' in a job
                     timout 5m
                     ^
                    hint: did you mean 'timeout'?""");
        assertThatThrownBy(() -> load(text))
                .hasMessage("Croniqfile:2:2: unknown directive 'timout' in a job (and 3 more)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            calendar c | is an option of a schedule
            every 0 minutes | 1:21:
            cron "0 0 30 2 *" | never
            cron 0 1 * * * | in double quotes
            0 5 * * * | write cron "30 6 * * *"
            ephemeral | needs a value
            ephemeral evry 5s | did you mean 'every'
            ephemeral every 1h; queued every 2h | either queued or ephemeral
            every 1h { calendar nope } | unknown calendar 'nope'
            every 1h { not_before 2030-01-01 } | not a time with an offset
            every 1h { not_after +999999-01-01T00:00:00Z } | not a time with an offset
            every 1h { timezon UTC } | did you mean 'timezone'
            timezone Mars/Olympus | Mars/Olympus
            timezone "" | must not be empty
            window 25:00..26:00 | 25:00
            timeout 1.5h | not a duration
            timeout 5m { a } | takes no block
            catch_up some | use one of: all, latest, none
            coalesce always | unknown value
            max_queue_depth 0 | at least 1
            keep_last 99999999999 | at least 1
            description | needs a value
            description two words | takes one value
            description "a\\d" | unknown escape
            description 'a' | straight double quotes
            description\u00A0a | NO-BREAK SPACE
            retry | needs a value
            retry sometimes | unknown value
            retry { jitter NaN } | not a number
            metadata { __x y } | reserved
            metadata { {env.WHO} y } | not for a name
            runner { require a b } | takes one capability
            runner { require a; exclude a } | both required and excluded
            runner { stiky } | did you mean 'sticky'
            runner { command x } | needs a runner type
            runner docker { image x } | use one of: shell, exec
            runner shell { workdir /x } | needs 'command'
            runner exec { command x } | unknown directive 'command' in runner exec
            runner shell { command {env.UNSET} } | 'UNSET' is not set
            runner shell { command {env.BINARY} } | not UTF-8
            runner exec { args {env.WHO}/run } | two values touch
            runner exec { args a; success_codes 256 } | from 0 to 255
            runner exec { args a; env_file .env } | must start with /
            runner exec { args a; env_file /a; env_file /b } | only one env_file
            runner exec { args a; nice 20 } | from -20 to 19
            runner exec { args a; umask 088 } | three octal digits
            runner exec { args a; memory_limit 512 } | a number and a unit
            runner exec { args a; memory_limit 0M } | at least 1MiB
            runner exec { args a; env { "A=b" c } } | not the name of a variable
            runner exec { args a }; runner shell { command b } | only one runner block
            singleton; max_concurrent 2 | conflicts
            concurrency_group nope | unknown concurrency group
            execution_mode ephemeral; singleton | ephemeral job cannot have 'singleton'
            """)
    void aFaultInAJobGivesOneErrorThatNamesIt(String directive, String expected) {
        assertThat(onlyError("job a:b { disabled; " + directive + " }")).contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            jbo a:b { disabled } | did you mean 'job'
            job a:b { } | has no schedule
            job a:b { evry 5m } | did you mean 'every'
            job a:b | needs a name and a block
            job ab { disabled } | not a job key
            job a::b { disabled } | not a job key
            job "a:\\n" { disabled } | no control character
            job a:b { disabled } job a:b { disabled } | already defined at Croniqfile:1:1
            job a:b { disabled | 1:9: this '{' is never closed
            job a:b { disabled } } | closes no block
            job a:b; { disabled } | follows no name
            vars { A "b; } job | this string is not closed
            vars { A b c } | takes one value
            vars { A {vars.A} } server { db {vars.A} } | another variable
            vars { ZONE UTC } defaults { timezone {vars.ZOEN} } | did you mean 'ZONE'
            calendar c { include weekly funday } job a:b { every 1h { calendar c } } | funday
            calendar c { include weekly mon } job a:b { every tue at 06:00 { calendar c } } | never
            concurrency_group g { } | has no limit
            defaults { description x } | unknown directive 'description' in defaults
            server { listen :70000 } | not an address
            server { app_url example.com } | not a valid app_url
            pull_api { lease_ttl 0 } | longer than zero
            auth { totp { required true } } | needs the plugin accounts
            oidc { } | needs the plugin sso
            policy { dsl_adopt_on_mutate true } | not supported
            smtp { host x } | needs the plugin notify-mail, which is missing
            """)
    void aFaultAtTheTopLevelIsNamed(String text, String expected) {
        assertThat(errors(text)).anyMatch(error -> error.render().contains(expected));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 0xD800, 0xDC00, 0xFFFD})
    void textThatNoStoreTakesIsRefusedEvenInAComment(int character) {
        assertThat(onlyError("# fine 😀\n# a" + (char) character)).contains("2:4: this is not UTF-8 text");
    }

    @Test
    void inputPastALimitIsRefused() {
        assertThat(onlyError("a {".repeat(100_000))).contains("deeper than the limit of 16");
        assertThat(onlyError("vars { A " + "x".repeat(Limits.VALUE_LENGTH + 1) + " }"))
                .contains("limit of 1 MiB");
        assertThat(onlyError(" ".repeat(Limits.BYTES + 1))).contains("limit of 64 MiB");
        assertThat(onlyError("job a:" + "b".repeat(255) + " { disabled }")).contains("256 characters");
        assertThat(onlyError("vars { A " + "x".repeat(1 << 20) + " }\nserver { db" + " {vars.A}".repeat(99) + " }"))
                .contains("placeholders together");
        assertThat(errors("nonsense\n".repeat(50_000))).hasSize(Limits.ERRORS + 1);
        String tags =
                IntStream.rangeClosed(0, Limits.ENTRIES).mapToObj(n -> " t" + n).collect(Collectors.joining());
        assertThat(onlyError("job a:b { disabled; tags" + tags + " }")).contains("limit of 1000");
    }

    @Test
    void aPluginChecksTheBlockThatItClaims() {
        CroniqfileLoader loader = new CroniqfileLoader(Loads.ENVIRONMENT, List.of(new BlockChecker() {
            @Override
            public String block() {
                return "smtp";
            }

            @Override
            public void check(Directive block, Problems problems) {
                DirectiveTable.<Integer>of("smtp")
                        .on("port", (port, directive) -> directive.value().integer(1, 65_535))
                        .on("crash", (port, directive) -> Integer.parseInt("x"))
                        .read(block.onlyBlock(), 587, problems);
            }
        }));

        Directive block =
                loader.load(Loads.sources("SMTP { port {env.PIN} }")).blocks().get(0);
        assertThat(block.children().get(0).text()).isEqualTo("42");
        assertThat(onlyError(() -> loader.load(Loads.sources("smtp { port {env.TOKEN} }"))))
                .startsWith("Croniqfile:1:13: '***' is not allowed here");
        assertThat(onlyError(() -> loader.loadUntrusted("smtp { crash }"))).contains("the plugin for 'smtp' failed");
    }
}
