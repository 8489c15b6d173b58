package dev.croniq.croniqfile;

import dev.croniq.plugin.operations.Language;
import org.jspecify.annotations.Nullable;

/**
 * An error or a warning about a Croniqfile.
 *
 * @param line from 1; 0 if the file as a whole is at fault
 * @param sourceLine the text of that line; of a very long one, its start
 */
public record Diagnostic(
        Severity severity,
        String file,
        int line,
        int column,
        String message,
        String sourceLine,
        @Nullable String suggestion) {

    public enum Severity {
        ERROR,
        WARNING
    }

    static final String PASSED_OVER = "is neither checked nor used, since its placeholder has no value here";

    /** Whether it is about a directive that was left out, for lack of a value from the environment or a file. */
    public boolean isPassedOver() {
        return message.contains(PASSED_OVER);
    }

    /** As the API and plugins see it. */
    public Language.Remark remark() {
        return new Language.Remark(line, column, message, sourceLine, suggestion);
    }

    /** One line: {@code file:line:column: message}. */
    public String summary() {
        return line == 0 ? file + ": " + message : file + ":" + line + ":" + column + ": " + message;
    }

    /** For a terminal: the summary, the source line with a mark under the place, and the suggestion. */
    public String render() {
        StringBuilder text = new StringBuilder(severity == Severity.ERROR ? "error: " : "warning: ").append(summary());
        if (!sourceLine.isBlank()) {
            text.append("\n    ").append(sourceLine);
            if (column <= sourceLine.length()) {
                text.append("\n    ").append(" ".repeat(column - 1)).append('^');
            }
        }
        return suggestion == null ? text.toString() : text + "\n    hint: " + suggestion;
    }
}
