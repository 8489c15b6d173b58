package dev.croniq.notify.webhook;

import java.nio.charset.StandardCharsets;

/** Cuts text to a receiver's limit. It counts UTF-8 bytes, which satisfies limits in characters too. */
final class Clip {
    private static final String MARK = "…";

    private Clip() {}

    /** Keeps the start. */
    static String head(String text, int limit) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        if (bytes.length <= limit) {
            return text;
        }
        int end = limit - 3;
        while (continues(bytes[end])) {
            end--;
        }
        return new String(bytes, 0, end, StandardCharsets.UTF_8) + MARK;
    }

    /** Keeps the end, where output says what went wrong. */
    static String tail(String text, int limit) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        if (bytes.length <= limit) {
            return text;
        }
        int start = bytes.length - limit + 3;
        while (continues(bytes[start])) {
            start++;
        }
        return MARK + new String(bytes, start, bytes.length - start, StandardCharsets.UTF_8);
    }

    private static boolean continues(byte b) {
        return (b & 0xC0) == 0x80;
    }
}
