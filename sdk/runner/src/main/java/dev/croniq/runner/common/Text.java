package dev.croniq.runner.common;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes text fit for the server and its store. */
public final class Text {
    /** JSON may spend six bytes on a character, and this many then still leave room in a 4 MiB request. */
    public static final int REQUEST_CHARS = 500_000;

    private static final char REPLACEMENT = '\uFFFD';

    private Text() {}

    /** Replaces NUL and lone surrogates, which the server refuses. */
    public static String clean(String text) {
        char[] cleaned = null;
        int at = 0;
        while (at < text.length()) {
            int point = text.codePointAt(at);
            if (isUnfit(point)) {
                if (cleaned == null) {
                    cleaned = text.toCharArray();
                }
                cleaned[at] = REPLACEMENT;
            }
            at += Character.charCount(point);
        }
        return cleaned == null ? text : new String(cleaned);
    }

    /** Takes a code point, so a surrogate here is one without its other half. */
    public static boolean isUnfit(int point) {
        return point == 0 || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE);
    }

    public static String shorten(String text, int limit) {
        return text.length() <= limit ? text : text.substring(0, cut(text, 0, limit - 1)) + "…";
    }

    /** Where a piece of at most {@code limit} characters ends. It prefers white space. */
    public static int cut(String text, int from, int limit) {
        int end = from + limit;
        if (end >= text.length()) {
            return text.length();
        }
        for (int at = end; at > end - limit / 8; at--) {
            if (text.charAt(at - 1) <= ' ') {
                return at;
            }
        }
        return Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end;
    }

    public static int length(@Nullable Map<String, String> map) {
        int length = 0;
        if (map != null) {
            for (var entry : map.entrySet()) {
                length += entry.getKey().length() + entry.getValue().length() + 1;
            }
        }
        return length;
    }
}
