package dev.croniq.runner.transport;

import java.util.Map;

/** One line of an execution's log. The server adds the time and the order. */
public record LogEvent(String level, String message, Map<String, String> fields) {}
