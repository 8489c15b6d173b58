package dev.croniq.croniqfile;

import static dev.croniq.croniqfile.Loads.load;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Definitions;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class FormatterTest {
    private static final String EXAMPLE = Loads.read("Croniqfile.example");
    private static final Pattern COMMENT = Pattern.compile("(?m)#.*$");
    private static final List<String> SCRAPS = List.of(
            "{",
            "}",
            ";",
            "\n",
            "\r",
            "\"",
            "\\",
            "#",
            " ",
            "..",
            "{env.",
            "{$",
            "{vars.HOME_ZONE}",
            "\0",
            "\uD83D",
            "é",
            ",",
            "job ",
            "every ",
            "cron ",
            "ephemeral ",
            "retry ",
            "runner ",
            "vars ",
            "import ",
            "-1",
            "99999999999999999999",
            "\"\"",
            "{}");

    @Test
    void itLaysOutAFileAndKeepsCommentsInPlace() {
        assertThat(Formatter.format("""

                # head\t
                job   a:b{ # why
                \t\tevery "Mon".."Fri"  at 06:00{calendar c;timezone {vars.Z}};timeout 1m # soon



                runner shell {

                command "a  # b" }
                      # last
                } # done
                calendar c { include weekly mon;;exclude annual 01-01 }
                defaults {
                }""")).isEqualTo("""
                # head
                job a:b { # why
                  every "Mon".."Fri" at 06:00 { calendar c; timezone {vars.Z} }
                  timeout 1m # soon

                  runner shell {
                    command "a  # b"
                  }
                  # last
                } # done

                calendar c {
                  include weekly mon
                  exclude annual 01-01
                }

                defaults {}
                """);
    }

    @Test
    void aFileReadsTheSameHoweverItWasSaved() {
        for (String saved : List.of(
                "\uFEFF" + EXAMPLE.replace("\n", "\r\n"),
                EXAMPLE.replace('\n', '\r'),
                EXAMPLE.replace("  ", "\t").strip())) {
            assertThat(load(saved).definitions()).isEqualTo(load(EXAMPLE).definitions());
        }
    }

    @Test
    void formattingAnyLayoutKeepsMeaningAndCommentsAndIsIdempotent() {
        Croniqfile original = load(EXAMPLE);
        for (int seed = 0; seed < 150; seed++) {
            String messy = scramble(new Random(seed));
            String formatted = Formatter.format(messy);

            assertThat(load(formatted).definitions()).as("seed %s", seed).isEqualTo(original.definitions());
            assertThat(load(formatted).settings()).isEqualTo(original.settings());
            assertThat(comments(formatted)).as("seed %s", seed).isEqualTo(comments(messy));
            assertThat(Formatter.format(formatted)).as("seed %s", seed).isEqualTo(formatted);
        }
    }

    @Test
    void aDamagedFileLoadsOrGetsDiagnosticsAndFormattingChangesNeither() {
        int loaded = 0;
        for (int seed = 0; seed < 1_500; seed++) {
            String damaged = damage(new Random(seed));
            Optional<Definitions> meaning = attempt(() -> load(damaged).definitions());
            Optional<String> formatted = attempt(() -> Formatter.format(damaged));

            assertThat(formatted.flatMap(text -> attempt(() -> load(text).definitions())))
                    .as("seed %s", seed)
                    .isEqualTo(meaning);
            assertThat(formatted.map(Formatter::format)).as("seed %s", seed).isEqualTo(formatted);
            loaded += meaning.isPresent() ? 1 : 0;
        }
        assertThat(loaded).isBetween(50, 1_450);
    }

    private static <T> Optional<T> attempt(Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (CroniqfileException e) {
            assertThat(e.getMessage()).matches("Croniqfile:\\d+:\\d+: .+");
            assertThat(e.diagnostics())
                    .allMatch(diagnostic -> !diagnostic.render().contains("\0"));
            return Optional.empty();
        }
    }

    private static String damage(Random random) {
        StringBuilder text = new StringBuilder(EXAMPLE);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length());
            text.replace(
                    at, at + random.nextInt(2) * random.nextInt(12), random.nextBoolean() ? "" : pick(random, SCRAPS));
        }
        return text.toString();
    }

    /** The example's tokens, with random space, separators and comments wherever they may stand. */
    private static String scramble(Random random) {
        Lexer lexer = new Lexer(new Source("example", EXAMPLE), new Report());
        StringBuilder text = new StringBuilder();
        for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
            String gap = pick(
                    random,
                    List.of(";", ";", " ; ", "\n", "\r\n", "\n\n\n", " # c" + random.nextInt() + " {\n", "\n#\n"));
            String optional = random.nextInt(3) == 0 ? gap : "";
            text.append(
                    switch (token.kind()) {
                        case SEPARATOR -> gap;
                        case COMMENT -> token.raw() + "\n";
                        case OPEN -> "{" + optional;
                        case CLOSE -> optional + "}";
                        default -> token.raw() + pick(random, List.of(" ", "\t", "   "));
                    });
        }
        return text.toString();
    }

    private static List<String> comments(String text) {
        return COMMENT.matcher(text)
                .results()
                .map(found -> found.group().strip())
                .toList();
    }

    private static String pick(Random random, List<String> options) {
        return options.get(random.nextInt(options.size()));
    }
}
