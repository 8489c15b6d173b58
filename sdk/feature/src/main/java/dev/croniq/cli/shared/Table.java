package dev.croniq.cli.shared;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Texts;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Shows the API's JSON to people, in aligned columns. */
public final class Table {
    private static final int LONGEST_NOTE = 60;

    private final Map<String, Function<JsonNode, String>> columns = new LinkedHashMap<>();
    private final String whenEmpty;

    public Table(String whenEmpty) {
        this.whenEmpty = whenEmpty;
    }

    public Table column(String heading, Function<JsonNode, String> cell) {
        columns.put(heading, cell);
        return this;
    }

    public Table text(String heading, String field) {
        return column(heading, row -> text(row.path(field)));
    }

    public static String text(JsonNode value) {
        List<String> parts = new ArrayList<>();
        if (value.isObject()) {
            value.properties().forEach(entry -> parts.add(entry.getKey() + "=" + text(entry.getValue())));
        } else if (value.isArray()) {
            value.forEach(item -> parts.add(text(item)));
        } else if (value.isBoolean()) {
            return value.asBoolean() ? "yes" : "no";
        } else {
            return value.asText("");
        }
        return String.join(",", parts);
    }

    /** Puts a field in the place of each {@code {name}}, or its time in that of {@code {name:time}}. */
    public static String fill(String template, JsonNode row) {
        return Pattern.compile("\\{(\\w+)(:time)?}").matcher(template).replaceAll(place -> {
            JsonNode value = row.path(place.group(1));
            return Matcher.quoteReplacement(place.group(2) == null ? value.asText() : time(value));
        });
    }

    public Table time(String heading, String field) {
        return column(heading, row -> row.hasNonNull(field) ? time(row.path(field)) : "");
    }

    public static String time(JsonNode value) {
        return Times.show(Instant.parse(value.asText()));
    }

    /** Free text, cut to fit a line. */
    public Table note(String heading, String field) {
        return column(heading, row -> note(row.path(field)));
    }

    public static String note(JsonNode value) {
        return Texts.cut(text(value).strip(), LONGEST_NOTE);
    }

    public void print(JsonNode rows, PrintWriter out) {
        if (rows.isEmpty()) {
            out.println(whenEmpty);
            return;
        }
        List<List<String>> lines = new ArrayList<>();
        lines.add(List.copyOf(columns.keySet()));
        rows.forEach(row ->
                lines.add(columns.values().stream().map(cell -> cell.apply(row)).toList()));
        align(lines, out);
    }

    /** One object: a line for each column. */
    public void printOne(JsonNode row, PrintWriter out) {
        align(
                columns.entrySet().stream()
                        .map(column ->
                                List.of(column.getKey(), column.getValue().apply(row)))
                        .toList(),
                out);
    }

    private static void align(List<List<String>> raw, PrintWriter out) {
        List<List<String>> lines = raw.stream()
                .map(line -> line.stream()
                        .map(cell -> cell.isEmpty() ? "-" : Printable.line(cell).replace('\t', ' '))
                        .toList())
                .toList();
        int[] widths = new int[lines.get(0).size()];
        lines.forEach(line -> Arrays.setAll(widths, at -> Math.max(widths[at], width(line.get(at)))));
        for (List<String> line : lines) {
            StringBuilder text = new StringBuilder();
            for (int at = 0; at < widths.length; at++) {
                text.append(line.get(at)).append(" ".repeat(widths[at] - width(line.get(at)) + 2));
            }
            out.print(text.toString().stripTrailing() + "\n");
        }
        out.flush();
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
