package dev.croniq.croniqfile;

import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.language.BlockChecker;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.LanguageExtension;
import dev.croniq.plugin.model.Job;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compiles Croniqfiles. Each way of loading blocks, and throws a {@link CroniqfileException} with every error that it
 * found. A loader may be shared between threads.
 */
public final class CroniqfileLoader {
    public static final String DEFAULT_NAME = "Croniqfile";

    private final Map<String, String> environment;
    private final List<BlockChecker> checkers;
    private final List<Notifier> notifiers;

    private final Outside outside;

    /** What a load does about the values of {@code {env.NAME}}, {@code {$NAME}} and {@code {file.PATH}}. */
    public enum Outside {
        REQUIRED,
        /** Those that are there are used. What depends on another is left unchecked, with a warning. */
        OPTIONAL,
        /** As if none were there. */
        UNREAD
    }

    /** @param environment what {@code {env.NAME}} and {@code {$NAME}} read */
    public CroniqfileLoader(Map<String, String> environment, List<? extends LanguageExtension> extensions) {
        this.environment = Map.copyOf(environment);
        this.checkers = only(BlockChecker.class, extensions);
        this.notifiers = only(Notifier.class, extensions);
        this.outside = Outside.REQUIRED;
    }

    private CroniqfileLoader(CroniqfileLoader other, Outside outside) {
        this.environment = outside == Outside.UNREAD ? Map.of() : other.environment;
        this.checkers = other.checkers;
        this.notifiers = other.notifiers;
        this.outside = outside;
    }

    /** For looking at a file away from its server. What it loads must never be run. */
    public CroniqfileLoader with(Outside values) {
        return new CroniqfileLoader(this, values);
    }

    /** Loads a file and its imports. */
    public Croniqfile load(Path file) {
        return load(file, Map.of());
    }

    /** @param unsaved by absolute path, texts that stand in for those on disk */
    public Croniqfile load(Path file, Map<String, String> unsaved) {
        return compile(root(file, unsaved), new Origin.Local(unsaved), new Report());
    }

    /** Loads a file in which only the wanted jobs need the values of their placeholders. The rest must never be run. */
    public Croniqfile loadFor(Path file, Predicate<Job> wanted) {
        Set<String> others = with(Outside.OPTIONAL).load(file).definitions().jobs().stream()
                .filter(wanted.negate())
                .map(Job::key)
                .collect(Collectors.toSet());
        Report report = new Report();
        Origin origin = new Origin.Local(Map.of());
        return compile(
                root(file, Map.of()), origin, new Placeholders(origin, environment, report).sparing(others), report);
    }

    /** A file, its imports and its calendar files, each once. It fails only on their syntax, or on an import. */
    public List<Sources.File> filesOf(Path file, Map<String, String> unsaved) {
        Report report = new Report();
        Origin origin = new Origin.Local(unsaved);
        Inliner inliner = new Inliner(origin, new Placeholders(origin, environment, report).with(outside), report);
        inliner.read(root(file, unsaved));
        report.failOnErrors();
        return inliner.sources().files();
    }

    private static Sources.File root(Path file, Map<String, String> unsaved) {
        String path = file.toAbsolutePath().normalize().toString();
        String text = unsaved.get(path);
        return new Sources.File(file.toString(), path, text != null ? text : Disk.readCroniqfile(file), Map.of());
    }

    /** Loads what an earlier load kept. Only {@code {file.PATH}} placeholders touch the disk. */
    public Croniqfile load(Sources sources) {
        if (sources.files().isEmpty()) {
            return loadNothing();
        }
        Map<String, Sources.File> byPath =
                sources.files().stream().collect(Collectors.toMap(Sources.File::path, file -> file));
        return compile(sources.files().get(0), new Origin.Stored(byPath), new Report());
    }

    /**
     * Loads a source: files that were sent, the first importing the others. It can set nothing of the server's.
     *
     * @param serverBlocks those of the server's own file that plugins claim
     * @param isRequest whether to take only as much as the heap allows
     */
    public SourceFile loadSource(
            List<Sources.File> files, SourceValues values, List<Directive> serverBlocks, boolean isRequest) {
        Report report = isRequest ? new Report(Limits.WORDS_IN_REQUEST) : new Report();
        Origin origin = new Origin.Stored(files.stream().collect(Collectors.toMap(Sources.File::path, file -> file)));
        SourceReading reading = new SourceReading(values, serverBlocks);
        Placeholders placeholders = new Placeholders(origin, Map.of(), report).from(reading);
        return reading.of(compile(files.isEmpty() ? null : files.get(0), origin, placeholders, report));
    }

    /** This machine's values, with no regard to who may read them. */
    public SourceValues ownValues() {
        return name -> {
            String rest = name.substring(name.indexOf('.') + 1);
            try {
                return Optional.ofNullable(
                        name.startsWith("env.") ? environment.get(rest) : Placeholders.valueIn(Path.of(rest)));
            } catch (IOException e) {
                throw new IllegalArgumentException(
                        "the server cannot read '%s': %s".formatted(rest, Disk.reason(e)), e);
            }
        };
    }

    /** For a server with no file, whose environment may still set up a failure hook. */
    public Croniqfile loadNothing() {
        return compile(null, new Origin.Untrusted(), new Report());
    }

    /** Loads text that may come from anybody. An import, or a placeholder for the environment or a file, is an error. */
    public Croniqfile loadUntrusted(String text) {
        return loadUntrusted(text, new Report());
    }

    /** The same for a server, which takes only as much as its heap allows. */
    public Croniqfile loadRequest(String text) {
        return loadUntrusted(text, new Report(Limits.WORDS_IN_REQUEST));
    }

    private Croniqfile loadUntrusted(String text, Report report) {
        return compile(new Sources.File(DEFAULT_NAME, DEFAULT_NAME, text, Map.of()), new Origin.Untrusted(), report);
    }

    private Croniqfile compile(Sources.@Nullable File root, Origin origin, Report report) {
        return compile(root, origin, new Placeholders(origin, environment, report).with(outside), report);
    }

    private Croniqfile compile(Sources.@Nullable File root, Origin origin, Placeholders placeholders, Report report) {
        Inliner inliner = new Inliner(origin, placeholders, report);
        List<Statement> statements = root == null ? List.of() : inliner.read(root);
        return new FileCompiler(checkers, notifiers, inliner, placeholders, report).compile(statements, environment);
    }

    private static <T> List<T> only(Class<T> type, List<?> extensions) {
        return extensions.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
