package dev.croniq.plugin.model;

import java.time.Instant;
import java.util.Map;

/**
 * One line of an execution's output.
 *
 * @param seq its place in the execution's log, from 1; the store sets it
 */
public record LogLine(long seq, Instant timestamp, String level, String message, Map<String, String> fields) {}
