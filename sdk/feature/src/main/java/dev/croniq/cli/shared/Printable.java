package dev.croniq.cli.shared;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps users' text from moving the cursor, colouring the terminal, turning text around or forging a line. */
public final class Printable {
    private static final Pattern CONTROL =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069&&[^\\t]]");

    private Printable() {}

    public static String line(String text) {
        return CONTROL.matcher(text).replaceAll(found -> Matcher.quoteReplacement(escape(text.charAt(found.start()))));
    }

    private static String escape(char control) {
        return switch (control) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            default -> "\\u" + HexFormat.of().toHexDigits(control);
        };
    }
}
