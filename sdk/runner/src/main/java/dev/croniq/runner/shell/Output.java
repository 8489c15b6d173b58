package dev.croniq.runner.shell;

import dev.croniq.runner.Mask;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one of a command's output streams into masked lines, in fixed memory. Bytes that are not UTF-8 become U+FFFD. A
 * line that is redrawn with carriage returns is progress until it ends, and then only its last state counts.
 */
final class Output {
    /** The longest message that the server takes. */
    private static final int LINE_BYTES = 16_384;

    /** The most that a pipe can hold, which bounds what a command can have left in it. */
    private static final int PIPE_BYTES = 1 << 20;

    /** Text that draws nothing, such as the end of a colour, hides no earlier state. */
    private static final Pattern INVISIBLE = Pattern.compile("(?:\\s|\\e\\[[\\d;?]*+[A-Za-z]?)*+");

    private final InputStream stream;
    private final Mask mask;
    private final Consumer<String> lines;
    private final Consumer<String> progress;
    private final byte[] buffer = new byte[LINE_BYTES];
    private int length;
    private int toSkip;

    /** The end of a broken line, if a secret may begin in it. */
    private String heldBack = "";

    /** What the line showed at its last carriage return, masked; null if it has had none. */
    private @Nullable String drawn;

    private boolean showsProgress;

    /** @param preamble how many of the first bytes are not the command's */
    Output(InputStream stream, int preamble, Mask mask, Consumer<String> lines, Consumer<String> progress) {
        this.progress = progress;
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
        if (length > 0 || !heldBack.isEmpty() || (drawn != null && !drawn.isEmpty())) {
            emit(0, length);
            length = 0;
        }
    }

    private void split(int added) {
        int start = 0;
        int end = length + added;
        for (int at = length; at < end; at++) {
            if (buffer[at] == '\n') {
                emit(start, at);
                start = at + 1;
            } else if (buffer[at] == '\r') {
                drawn = over(take(start, at));
                start = at + 1;
            }
        }
        if (start == 0 && end == buffer.length) {
            start = cut();
            emitPiece(start);
        }
        length = end - start;
        System.arraycopy(buffer, start, buffer, 0, length);
        if (drawn != null) {
            String partial = new String(buffer, 0, length, StandardCharsets.UTF_8);
            showsProgress = true;
            progress.accept(over(partial.substring(0, mask.settled(partial))));
        }
    }

    /** The line's state once this text is drawn over it. */
    private String over(String text) {
        return drawn != null && !drawn.isEmpty() && INVISIBLE.matcher(text).matches() ? drawn : mask.apply(text);
    }

    private void endProgress() {
        drawn = null;
        if (showsProgress) {
            showsProgress = false;
            progress.accept("");
        }
    }

    /** Where to break an overlong line: between words, or else between characters. */
    private int cut() {
        for (int at = buffer.length; at > buffer.length - 1_024; at--) {
            byte last = buffer[at - 1];
            if (last == ' ' || last == '\t' || last == '"' || last == ',') {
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
        String line = over(take(from, to));
        endProgress();
        lines.accept(line);
    }

    private void emitPiece(int to) {
        endProgress();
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
