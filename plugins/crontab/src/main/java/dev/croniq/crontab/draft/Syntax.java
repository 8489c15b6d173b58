package dev.croniq.crontab.draft;

import java.util.Locale;
import java.util.regex.Pattern;

/** Writes any text so that a Croniqfile, or a shell, reads it as text. */
public final class Syntax {
    private static final Pattern BARE = Pattern.compile("[\\w:/*.+@-]++");
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@+:,./-]++");
    private static final int LONGEST_SLUG = 48;

    private Syntax() {}

    public static String value(String text) {
        return BARE.matcher(text).matches() ? text : quoted(text);
    }

    /** Inside quotes, a placeholder is plain text. */
    public static String quoted(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\t", "\\t")
                + '"';
    }

    public static String comment(String text) {
        return "# " + Summary.printable(text) + "\n";
    }

    public static String shellWord(String text) {
        return PLAIN_WORD.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    /** For a part of a job's key. */
    public static String slug(String text) {
        return slug(text, LONGEST_SLUG);
    }

    public static String slug(String text, int longest) {
        String slug = text.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\d_]+", "-");
        slug = slug.substring(0, slug.offsetByCodePoints(0, Math.min(longest, slug.codePointCount(0, slug.length()))))
                .replaceAll("^-|-$", "");
        return slug.isEmpty() ? "job" : slug;
    }
}
