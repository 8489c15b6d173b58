package dev.croniq.crontab;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The end of a job line, as cron divides it at the first {@code %} that has no backslash. */
record CommandText(String command, @Nullable String stdin) {
    static CommandText read(String text) {
        StringBuilder command = new StringBuilder();
        boolean escaped = false;
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '%' && !escaped) {
                return new CommandText(command.toString(), input(text.substring(at + 1)));
            }
            if (c == '%') {
                command.setLength(command.length() - 1);
            }
            command.append(c);
            escaped = c == '\\' && !escaped;
        }
        return new CommandText(command.toString(), null);
    }

    /** The reverse of {@link #read}, if there is one. Input gains the final line end that cron always adds. */
    Optional<String> written() {
        String input = stdin == null || stdin.isEmpty() ? null : withLineEnd(stdin);
        String text = command.replace("%", "\\%")
                + (input == null ? "" : "%" + input.replace("%", "\\%").replace('\n', '%'));
        boolean faithful = !text.contains("\n") && read(text).equals(new CommandText(command, input));
        return faithful ? Optional.of(text) : Optional.empty();
    }

    private static @Nullable String input(String text) {
        return text.isEmpty()
                ? null
                : withLineEnd(text.replaceAll("(?<!\\\\)%", "\n").replace("\\%", "%"));
    }

    private static String withLineEnd(String text) {
        return text.endsWith("\n") ? text : text + "\n";
    }
}
