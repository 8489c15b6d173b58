package dev.croniq.notify.mail;

import dev.croniq.plugin.Texts;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.model.Secrets;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A mail address, and the name to show for it. An address with no domain counts, since crontabs mail to {@code root}.
 *
 * @param name empty if there is none
 * @param secret whether it came from the environment or a file
 */
record Mailbox(String name, String address, boolean secret) {
    private static final String PLAIN = "[\\w.!#$%&'*+/=?^`{|}~-]++(?:@[\\w.-]++)?";
    private static final String QUOTED = "\"(?:[^\"\\\\\\p{Cc}]|\\\\[^\\p{Cc}])*+\"";
    private static final Pattern NAMED =
            Pattern.compile("(?:(" + QUOTED + ") *+|([^\"<>@\\p{Cc}]*+))<(" + PLAIN + ")>");
    private static final Pattern LISTED = Pattern.compile("(?:^|,)((?:" + QUOTED + "|[^,])*+)");

    /** At four bytes each, as many characters as fit an encoded word. */
    private static final Pattern WORD = Pattern.compile("(?s).{1,11}");

    static Mailbox of(Directive.Value value, String text) {
        Matcher named = NAMED.matcher(text.strip());
        if (named.matches()) {
            String quoted = named.group(1);
            String name = quoted == null
                    ? named.group(2)
                    : quoted.substring(1, quoted.length() - 1).replaceAll("\\\\(.)", "$1");
            return new Mailbox(name.strip(), named.group(3), value.external());
        }
        if (!text.strip().matches(PLAIN)) {
            throw value.error(
                    "'%s' is not a mail address".formatted(text.strip()),
                    "write it like ops@example.com or \"Name <ops@example.com>\"");
        }
        return new Mailbox("", text.strip(), value.external());
    }

    /** Each value may hold several, with commas between them. */
    static List<Mailbox> all(Directive directive) {
        return directive.someValues().stream()
                .flatMap(value -> LISTED.matcher(value.text()).results().map(part -> of(value, part.group(1))))
                .toList();
    }

    String envelope() {
        return address.contains("@") ? address : address + "@localhost";
    }

    /** The address as it may be stored and shown. Secret ones are told apart by a fingerprint. */
    String label() {
        return secret
                ? "%s (%s)".formatted(Secrets.MASK, Texts.sha256(envelope()).substring(0, 6))
                : envelope();
    }

    /** Vert.x would put a name beyond ASCII into a comment, which many mail programs do not show. */
    String header() {
        if (name.isEmpty()) {
            return envelope();
        }
        String phrase = name.matches("[ -~]+")
                ? '"' + name.replaceAll("[\"\\\\]", "\\\\$0") + '"'
                : WORD.matcher(name)
                        .results()
                        .map(word -> encoded(word.group()))
                        .collect(Collectors.joining(" "));
        return phrase + " <" + envelope() + ">";
    }

    private static String encoded(String word) {
        return "=?UTF-8?B?" + Base64.getEncoder().encodeToString(word.getBytes(StandardCharsets.UTF_8)) + "?=";
    }
}
