package dev.croniq.notify.webhook;

import java.nio.charset.StandardCharsets;

/** Cuts text to a receiver's limit. It counts UTF-8 bytes, which satisfies limits in characters too. */
final class Clip {
    private static final String MARK = "…";

    private static final int MARK_BYTES = 3;

    private Clip() {}

    /** Keeps the start. */
    static String head(String text, int limit) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return bytes.length <= limit ? text : whole(bytes, 0, limit) + MARK;
    }

    /** Keeps the end, where output says what went wrong. */
    static String tail(String text, int limit) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return bytes.length <= limit ? text : MARK + whole(bytes, bytes.length - limit + MARK_BYTES, limit);
    }

    /** Without what is left of a character that was cut in two. */
    private static String whole(byte[] bytes, int from, int limit) {
        return new String(bytes, from, limit - MARK_BYTES, StandardCharsets.UTF_8)
                .replaceAll("\\A\uFFFD{1,3}|\uFFFD\\z", "");
    }
}
