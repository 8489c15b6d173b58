package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveException;
import dev.croniq.plugin.language.Position;
import dev.croniq.runner.common.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads a file and its imports into one list of top-level statements, and keeps their text. */
final class Inliner {
    private final Origin origin;
    private final Placeholders placeholders;
    private final Report report;
    private final Map<String, Sources.File> files = new LinkedHashMap<>();
    private final Set<String> folders = new TreeSet<>();
    private final List<String> importing = new ArrayList<>();
    private final Map<Position, List<Sources.File>> calendarFiles = new HashMap<>();
    private long size;
    private int count;

    Inliner(Origin origin, Placeholders placeholders, Report report) {
        this.origin = origin;
        this.placeholders = placeholders;
        this.report = report;
    }

    /** Ask last, when the files that placeholders read are known. */
    Sources sources() {
        Set<String> watched = new LinkedHashSet<>(files.keySet());
        watched.addAll(folders);
        watched.addAll(placeholders.filesRead());
        return new Sources(List.copyOf(files.values()), List.copyOf(watched));
    }

    /**
     * Variables are defined on the way, so the list holds no {@code vars}, and no comment. An {@code import} gives way to
     * the statements of its file. If those define jobs, it stays and has them as its block, with which their
     * {@code defaults} end.
     */
    List<Statement> read(Sources.File file) {
        size += file.text().length();
        report.checkSize(file.name(), size);
        Source source = new Source(file.name(), file.text());
        Map<String, List<String>> imports = new LinkedHashMap<>();
        files.put(file.path(), new Sources.File(file.name(), file.path(), source.text(), imports));
        placeholders.locate(source, file.path());
        importing.add(file.path());
        List<Statement> statements = new ArrayList<>();
        for (Statement statement : Parser.parse(source, report)) {
            if (statement.is("import")) {
                report.attempt(() -> follow(statement, file, imports, statements));
            } else if (statement.is("vars")) {
                placeholders.define(statement);
            } else if (!statement.isComment()) {
                statements.add(statement);
                if (statement.is("calendar")) {
                    statement.children().stream()
                            .filter(Inliner::namesCalendarFile)
                            .forEach(rule -> report.attempt(() -> attach(rule, file, imports)));
                }
            }
        }
        importing.remove(importing.size() - 1);
        return statements;
    }

    private void follow(
            Statement statement, Sources.File importer, Map<String, List<String>> imports, List<Statement> into) {
        if (origin instanceof Origin.Untrusted) {
            throw new DirectiveException(
                    statement.first().position(),
                    "text sent through the API cannot import files",
                    "paste the imported text in its place");
        }
        Directive directive = placeholders.resolve(statement);
        if (directive == null) {
            return;
        }
        String pattern = directive.plain().text();
        String written = statement.values().get(0).raw();
        if (importing.size() > Limits.IMPORT_DEPTH) {
            throw report.fatal(
                    directive.position(), "imports are nested deeper than the limit of " + Limits.IMPORT_DEPTH, null);
        }
        try {
            for (String path : matches(directive.value(), written, importer, imports)) {
                checkRoomFor(path, directive);
                List<Statement> imported = read(fetch(path, importer));
                boolean definesJobs = imported.stream().anyMatch(inner -> inner.is("job") || inner.is("import"));
                into.addAll(definesJobs ? List.of(statement.around(imported)) : imported);
            }
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            throw directive.value().error("cannot import '%s': %s".formatted(pattern, Disk.reason(e)), null);
        }
    }

    /** The files of the {@code ics} rule at this place, or null if it is none. Empty after a fault, which is reported. */
    @Nullable
    List<Sources.File> calendarFiles(Position rule) {
        return calendarFiles.get(rule);
    }

    private static boolean namesCalendarFile(Statement rule) {
        return (rule.is("include") || rule.is("exclude"))
                && rule.values().size() == 2
                && rule.values().get(0).text().equalsIgnoreCase("ics");
    }

    /** A calendar file is kept, watched and sent on as an import is. */
    private void attach(Statement rule, Sources.File importer, Map<String, List<String>> imports) {
        calendarFiles.put(rule.first().position(), List.of());
        if (origin instanceof Origin.Untrusted) {
            throw new DirectiveException(
                    rule.first().position(),
                    "text sent through the API cannot read a calendar file",
                    "send both with 'croniq apply', or write its events as 'event' rules");
        }
        Directive directive = placeholders.resolve(rule);
        if (directive == null || directive.values().size() != 2) {
            return;
        }
        Directive.Value pattern = directive.values().get(1);
        try {
            List<Sources.File> found = new ArrayList<>();
            for (String path :
                    matches(pattern, Sources.ICS + rule.values().get(1).raw(), importer, imports)) {
                checkRoomFor(path, directive);
                found.add(keepCalendar(fetch(path, importer)));
            }
            calendarFiles.put(rule.first().position(), found);
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            throw pattern.error("cannot read '%s': %s".formatted(pattern.text(), Disk.reason(e)), null);
        }
    }

    private Sources.File keepCalendar(Sources.File file) throws IOException {
        size += file.text().length();
        report.checkSize(file.name(), size);
        String text = new Source(file.name(), file.text()).text();
        if (text.codePoints().anyMatch(Text::isUnfit)) {
            throw new IOException("it is not text in UTF-8");
        }
        Sources.File kept = new Sources.File(file.name(), file.path(), text, Map.of());
        files.putIfAbsent(file.path(), kept);
        return kept;
    }

    /** @param written the key under which the importer keeps them */
    private List<String> matches(
            Directive.Value pattern, String written, Sources.File importer, Map<String, List<String>> imports)
            throws IOException {
        List<String> paths = origin instanceof Origin.Stored
                ? importer.imports().getOrDefault(written, List.of())
                : find(pattern.text(), importer);
        if (paths.isEmpty()) {
            throw pattern.error(
                    "no file matches '%s'".formatted(pattern.text()), "the path is relative to the importing file");
        }
        imports.put(written, paths);
        return paths;
    }

    private void checkRoomFor(String path, Directive directive) {
        if (importing.contains(path)) {
            throw directive.error("this import leads back to " + path, "remove one import of the cycle");
        }
        if (++count > Limits.FILES) {
            throw report.fatal(directive.position(), "more imported files than the limit of " + Limits.FILES, null);
        }
    }

    private List<String> find(String pattern, Sources.File importer) throws IOException {
        if (pattern.contains("**")) {
            throw new IOException("'**' is not supported; write one '*' for each level, as in teams/*/*.croniq");
        }
        Path absolute = Path.of(importer.path()).resolveSibling(pattern).normalize();
        return Disk.matching(absolute, folder -> folders.add(folder.toString())).stream()
                .map(Path::toString)
                .filter(path -> !Disk.isPattern(pattern) || !path.equals(importer.path()))
                .toList();
    }

    private Sources.File fetch(String path, Sources.File importer) throws IOException {
        if (origin instanceof Origin.Stored stored) {
            return requireNonNull(stored.files().get(path), path);
        }
        Path file = Path.of(path);
        Path relative = requireNonNull(Path.of(importer.path()).getParent()).relativize(file);
        String name =
                Path.of(importer.name()).resolveSibling(relative).normalize().toString();
        String unsaved = origin instanceof Origin.Local local ? local.unsaved().get(path) : null;
        return new Sources.File(name, path, unsaved != null ? unsaved : Disk.readRegular(file, Limits.BYTES), Map.of());
    }
}
