package dev.croniq.cli.shared;

import dev.croniq.plugin.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.stream.Collectors;

/** How an entry is written. Only an entry starts at the beginning of a line, so no text can pose as one. */
enum LogFormat {
    TEXT,
    JSON;

    String render(LogRecord entry, UnaryOperator<String> mask) {
        String time = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
                .format(entry.getInstant().atOffset(ZoneOffset.UTC));
        String level = name(entry.getLevel());
        String message = mask.apply(String.valueOf(entry.getMessage()));
        Optional<String> trace =
                Optional.ofNullable(entry.getThrown()).map(LogFormat::trace).map(mask);
        if (this == JSON) {
            Map<String, String> fields = new LinkedHashMap<>();
            fields.put("timestamp", time);
            fields.put("level", level);
            fields.put("logger", entry.getLoggerName());
            fields.put("message", message);
            trace.ifPresent(text -> fields.put("exception", text));
            return Json.write(fields);
        }
        return "%s %-5s %s".formatted(time, level, Printable.line(message))
                + trace.stream()
                        .flatMap(String::lines)
                        .map(line -> "\n    " + Printable.line(line))
                        .collect(Collectors.joining());
    }

    private static String name(Level level) {
        if (level.intValue() >= Level.WARNING.intValue()) {
            return level.equals(Level.WARNING) ? "WARN" : "ERROR";
        }
        return level.equals(Level.INFO) ? "INFO" : level.intValue() >= Level.FINE.intValue() ? "DEBUG" : "TRACE";
    }

    private static String trace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
