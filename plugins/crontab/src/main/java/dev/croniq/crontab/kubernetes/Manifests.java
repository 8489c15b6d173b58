package dev.croniq.crontab.kubernetes;

import java.io.StringReader;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.reader.ReaderException;

/** Reads the documents of a YAML or JSON file. It builds no objects from them, so their tags do nothing. */
final class Manifests {
    /** The parser's time grows with the square of a line's length. */
    private static final int LONGEST_LINE = 1 << 20;

    private static final int MOST_ALIASES = 1_000;
    private static final Pattern ESCAPE = Pattern.compile("(\\\\\\\\)|\\\\(/)");

    private Manifests() {}

    /** @throws Field.Fault at the first error of syntax, after the documents before it */
    static void read(List<String> lines, Consumer<Field> documents) {
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).length() > LONGEST_LINE) {
                throw new Field.Fault(i + 1, "the line is longer than the limit of 1 MiB");
            }
        }
        String text = String.join("\n", lines) + "\n";
        boolean json =
                text.stripLeading().startsWith("{") || text.stripLeading().startsWith("[");
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        options.setMaxAliasesForCollections(MOST_ALIASES);
        options.setTagInspector(tag -> true);
        int line = 1;
        try {
            for (Node node : new Yaml(options).composeAll(new StringReader(json ? asYaml(text) : text))) {
                documents.accept(Field.of("the document", node));
                line = Math.min(lines.size(), node.getEndMark().getLine() + 1);
            }
        } catch (MarkedYAMLException e) {
            // Its own message quotes the line, which may hold a password.
            throw new Field.Fault(
                    Math.min(lines.size(), e.getProblemMark().getLine() + 1),
                    "this is not valid %s: %s%s".formatted(json ? "JSON" : "YAML", e.getProblem(), hint(e, lines)));
        } catch (ReaderException e) {
            String before = text.substring(0, Math.max(0, text.indexOf(e.getCodePoint())) + 1);
            throw new Field.Fault(
                    (int) before.lines().count(),
                    "YAML does not allow the character U+%04X".formatted(e.getCodePoint()));
        } catch (YAMLException e) {
            throw new Field.Fault(line, "the document from here on passes a limit: " + e.getMessage());
        }
    }

    /** JSON is YAML 1.1, apart from tabs between its values and a backslash before a slash. */
    private static String asYaml(String json) {
        return ESCAPE.matcher(json.replace('\t', ' ')).replaceAll("$1$2");
    }

    private static String hint(MarkedYAMLException e, List<String> lines) {
        String line = lines.get(Math.min(lines.size() - 1, e.getProblemMark().getLine()));
        return line.matches("\\s*+schedule:\\s*+[*@].*")
                ? "; put the schedule in quotes"
                : lines.stream().anyMatch(each -> each.contains("{{"))
                        ? "; if this is a template, render it first"
                        : "";
    }
}
