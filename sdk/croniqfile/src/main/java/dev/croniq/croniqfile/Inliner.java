package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Reads a file and its imports into one list of top-level statements, and keeps their text. */
final class Inliner {
    private final Origin origin;
    private final Placeholders placeholders;
    private final Report report;
    private final List<Statement> statements = new ArrayList<>();
    private final Map<String, Sources.File> files = new LinkedHashMap<>();
    private final Set<String> folders = new TreeSet<>();
    private final List<String> importing = new ArrayList<>();
    private final List<Scope> scopes = new ArrayList<>();
    private int jobs;
    private long size;
    private int count;

    /** The statements of a file that defines jobs, itself or by its imports. Its {@code defaults} end with them. */
    record Scope(int from, int to) {}

    /** @param scopes each before those that enclose it */
    record Inlined(List<Statement> statements, List<Scope> scopes) {}

    Inliner(Origin origin, Placeholders placeholders, Report report) {
        this.origin = origin;
        this.placeholders = placeholders;
        this.report = report;
    }

    /** Variables are defined on the way, so the list holds no {@code vars}, and no {@code import} or comment. */
    Inlined inline(Sources.File root) {
        read(root);
        return new Inlined(statements, scopes);
    }

    Sources sources() {
        Set<String> watched = new LinkedHashSet<>(files.keySet());
        watched.addAll(folders);
        watched.addAll(placeholders.filesRead());
        return new Sources(List.copyOf(files.values()), List.copyOf(watched));
    }

    private void read(Sources.File file) {
        size += file.text().length();
        report.checkSize(file.name(), size);
        Source source = new Source(file.name(), file.text());
        Map<String, List<String>> imports = new LinkedHashMap<>();
        files.put(file.path(), new Sources.File(file.name(), file.path(), source.text(), imports));
        placeholders.locate(source, file.path());
        importing.add(file.path());
        int from = statements.size();
        int jobsBefore = jobs;
        for (Statement statement : Parser.parse(source, report)) {
            if (statement.is("import")) {
                report.attempt(() -> follow(statement, file, imports));
            } else if (statement.is("vars")) {
                placeholders.define(statement);
            } else if (!statement.isComment()) {
                statements.add(statement);
                jobs += statement.is("job") ? 1 : 0;
            }
        }
        if (jobs > jobsBefore) {
            scopes.add(new Scope(from, statements.size()));
        }
        importing.remove(importing.size() - 1);
    }

    private void follow(Statement statement, Sources.File importer, Map<String, List<String>> imports) {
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
            List<String> paths = origin instanceof Origin.Stored
                    ? importer.imports().getOrDefault(written, List.of())
                    : find(pattern, importer);
            if (paths.isEmpty()) {
                throw directive
                        .value()
                        .error("no file matches '%s'".formatted(pattern), "the path is relative to the importing file");
            }
            imports.put(written, paths);
            for (String path : paths) {
                checkRoomFor(path, directive);
                read(fetch(path, importer));
            }
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            throw directive.value().error("cannot import '%s': %s".formatted(pattern, Disk.reason(e)), null);
        }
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
        return new Sources.File(name, path, Disk.readRegular(file, Limits.BYTES), Map.of());
    }
}
