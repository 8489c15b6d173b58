package dev.croniq.croniqfile;

import dev.croniq.plugin.language.Position;
import dev.croniq.runner.common.Text;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The text of one file, with the byte order mark gone and every line ended by a line feed. */
final class Source {
    private final String name;
    private final String text;
    private final int[] lineStarts;

    Source(String name, String saved) {
        this.name = name;
        String text = withoutByteOrderMark(saved).replace("\r\n", "\n").replace('\r', '\n');
        this.text = text;
        this.lineStarts = IntStream.rangeClosed(0, text.length())
                .filter(at -> at == 0 || text.charAt(at - 1) == '\n')
                .toArray();
    }

    String name() {
        return name;
    }

    String text() {
        return text;
    }

    int lineOf(int offset) {
        int found = Arrays.binarySearch(lineStarts, offset);
        return found >= 0 ? found + 1 : -found - 1;
    }

    Position position(int offset) {
        int line = lineOf(offset);
        return new Position(name, line, offset - lineStarts[line - 1] + 1);
    }

    /** The start of a line, at most {@code longest} characters of it. */
    String line(int number, int longest) {
        int start = lineStarts[number - 1];
        int end = number < lineStarts.length ? lineStarts[number] - 1 : text.length();
        return text.substring(start, Math.min(end, start + longest));
    }

    static String withoutByteOrderMark(String saved) {
        return saved.substring(saved.startsWith("\uFEFF") ? 1 : 0);
    }

    /** Where the text holds what no store takes (NUL, half a surrogate pair) or was not UTF-8; else -1. */
    static int firstUnstorable(String text) {
        for (int at = 0; at < text.length(); ) {
            int c = text.codePointAt(at);
            if (Text.isUnfit(c) || c == 0xFFFD) {
                return at;
            }
            at += Character.charCount(c);
        }
        return -1;
    }
}
