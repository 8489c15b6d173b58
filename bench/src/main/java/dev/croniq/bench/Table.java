package dev.croniq.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the contenders in turn, round after round, and prints the medians as Markdown. Started by bench/run. */
public final class Table {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String CONTENDERS =
            "croniq-http-sqlite,croniq-embedded-sqlite,croniq-http-pg,croniq-embedded-pg,graphile-pg,dbscheduler-pg";

    private Table() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Settings settings = new Settings(List.of(args));
        List<String> contenders =
                List.of(settings.text("contenders", CONTENDERS).split(",", -1));
        String allRows = Stream.of(Row.values()).map(Row::id).collect(Collectors.joining(","));
        List<Row> rows = Stream.of(settings.text("rows", allRows).split(",", -1))
                .map(id -> Row.valueOf(id.toUpperCase(Locale.ROOT)))
                .toList();
        int runs = settings.number("runs", 3);
        Path results = Path.of(settings.text("results", System.getProperty("results")));
        settings.requireAllUsed();
        for (int run = 0; run < runs; run++) {
            for (Row row : rows) {
                for (String contender : contenders) {
                    if (row.appliesTo(contender)) {
                        measure(row, contender, results);
                    }
                }
            }
        }
        List<JsonNode> all = JSON.readerFor(JsonNode.class)
                .<JsonNode>readValues(results.toFile())
                .readAll();
        print(rows, contenders, all);
    }

    /** A run that fails is kept too, so that the table cannot hide it. */
    private static void measure(Row row, String contender, Path results) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(System.getProperty("once"), contender));
        command.addAll(row.arguments(contender));
        Process once = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        byte[] output = once.getInputStream().readAllBytes();
        ObjectNode result = once.waitFor() == 0
                ? JSON.readValue(output, ObjectNode.class)
                : JSON.createObjectNode().put("contender", contender).put("failed", true);
        result.put("row", row.id());
        System.err.println(result);
        Files.writeString(results, result + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private static void print(List<Row> rows, List<String> contenders, List<JsonNode> all) {
        System.out.println("| | " + String.join(" | ", contenders) + " |");
        System.out.println("|---|" + "--:|".repeat(contenders.size()));
        for (Row row : rows) {
            for (Row.Figure figure : row.figures) {
                System.out.println(contenders.stream()
                        .map(contender -> cell(
                                figure,
                                all.stream()
                                        .filter(run -> run.path("row").asText().equals(row.id()))
                                        .filter(run ->
                                                run.path("contender").asText().equals(contender))
                                        .toList()))
                        .collect(Collectors.joining(" | ", "| " + figure.title() + " | ", " |")));
            }
        }
    }

    /** The median, with the lowest and highest below it. */
    private static String cell(Row.Figure figure, List<JsonNode> runs) {
        double[] values = runs.stream()
                .filter(run -> !run.has("failed"))
                .mapToDouble(run -> run.get(figure.field()).asDouble())
                .sorted()
                .toArray();
        int n = values.length;
        List<String> notes = new ArrayList<>();
        if (n > 1) {
            notes.add(number(values[0]) + "–" + number(values[n - 1]));
        }
        if (n == 1 || n == 2) {
            notes.add(n == 1 ? "1 run" : "2 runs");
        }
        if (n < runs.size()) {
            notes.add(runs.size() - n + " failed");
        }
        String median = n == 0 ? "" : number((values[(n - 1) / 2] + values[n / 2]) / 2);
        return notes.isEmpty() ? median : median + "<br><sub>" + String.join(", ", notes) + "</sub>";
    }

    private static String number(double value) {
        double shown = value < 10_000 ? value : Math.round(value / 100) * 100.0;
        return String.format(Locale.ROOT, Math.abs(value) < 10 ? "%.1f" : "%,.0f", shown);
    }
}
