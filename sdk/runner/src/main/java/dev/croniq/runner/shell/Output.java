package dev.croniq.runner.shell;

import dev.croniq.runner.Mask;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Cuts one of a command's output streams into masked lines, in fixed memory. Bytes that are not UTF-8 become U+FFFD. */
final class Output {
    /** The longest message that the server takes. */
    private static final int LINE_BYTES = 16_384;

    /** The most that a pipe can hold, which bounds what a command can have left in it. */
    private static final int PIPE_BYTES = 1 << 20;

    private final InputStream stream;
    private final Mask mask;
    private final Consumer<String> lines;
    private final byte[] buffer = new byte[LINE_BYTES];
    private int length;
    private int toSkip;

    /** The end of a broken line, if a secret may begin in it. */
    private String heldBack = "";

    /** @param preamble how many of the first bytes are not the command's */
    Output(InputStream stream, int preamble, Mask mask, Consumer<String> lines) {
        this.stream = stream;
        this.toSkip = preamble;
        this.mask = mask;
        this.lines = lines;
    }

    /** Whether the preamble came. */
    boolean began() {
        return toSkip == 0;
    }

    /** Reads some of what is waiting, without blocking, and gives the number of bytes. */
    int read() {
        try {
            int waiting = stream.available();
            if (waiting == 0) {
                return 0;
            }
            if (toSkip > 0) {
                toSkip -= stream.read() < 0 ? 0 : 1;
                return 1;
            }
            int count = Math.max(0, stream.read(buffer, length, Math.min(waiting, buffer.length - length)));
            split(count);
            return count;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads what the command left in the pipe, and passes on a last line that has no line break. */
    void finish() {
        int total = 0;
        for (int count = read(); count > 0 && total < PIPE_BYTES; count = read()) {
            total += count;
        }
        if (length > 0 || !heldBack.isEmpty()) {
            emit(0, length);
            length = 0;
        }
    }

    private void split(int added) {
        int start = 0;
        int end = length + added;
        for (int at = length; at < end; at++) {
            if (buffer[at] == '\n') {
                emit(start, at > start && buffer[at - 1] == '\r' ? at - 1 : at);
                start = at + 1;
            }
        }
        if (start == 0 && end == buffer.length) {
            start = cut();
            emitPiece(start);
        }
        length = end - start;
        System.arraycopy(buffer, start, buffer, 0, length);
    }

    /** Where to break an overlong line: between words, or else between characters. */
    private int cut() {
        for (int at = buffer.length; at > buffer.length - 1_024; at--) {
            byte last = buffer[at - 1];
            if (last == ' ' || last == '\t' || last == '\r' || last == '"' || last == ',') {
                return at;
            }
        }
        int at = buffer.length - 1;
        while (at > buffer.length - 4 && (buffer[at] & 0xC0) == 0x80) {
            at--;
        }
        return at;
    }

    private void emit(int from, int to) {
        lines.accept(mask.apply(take(from, to)));
    }

    private void emitPiece(int to) {
        String head = take(0, to);
        int settled = mask.settled(head);
        // Secrets that overlap without end must not fill the memory.
        int end = head.length() - settled > PIPE_BYTES ? head.length() : settled;
        heldBack = head.substring(end);
        if (end > 0) {
            lines.accept(mask.apply(head.substring(0, end)));
        }
    }

    private String take(int from, int to) {
        String text = heldBack.concat(new String(buffer, from, to - from, StandardCharsets.UTF_8));
        heldBack = "";
        return text;
    }
}
