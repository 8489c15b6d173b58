package dev.croniq.notify.mail;

import dev.croniq.plugin.language.Directive;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What counts as a mail address. A name with no domain does, since crontabs mail to {@code root}. */
final class Addresses {
    private static final String PLAIN = "[\\w.!#$%&'*+/=?^`{|}~-]++(?:@[\\w.-]++)?";
    private static final Pattern ADDRESS = Pattern.compile(PLAIN + "|[\\w .-]*+<" + PLAIN + ">");

    private Addresses() {}

    static boolean isValid(String address) {
        return ADDRESS.matcher(address).matches();
    }

    static String checked(Directive.Value value, String address) {
        if (!isValid(address)) {
            throw value.error("'%s' is not a mail address".formatted(address), "write it like ops@example.com");
        }
        return address;
    }

    /** Each value may hold several, with commas between them. */
    static List<String> of(Directive directive) {
        return directive.someValues().stream()
                .flatMap(value -> Stream.of(value.text().split(",", -1)).map(part -> checked(value, part.strip())))
                .toList();
    }
}
