package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.language.BlockChecker;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Position;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Secrets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Compiles the top level of a Croniqfile. An instance serves one load. */
final class FileCompiler {
    /** Only so that the error can name the plugin. Any plugin may claim any other block. */
    private static final Map<String, String> BUNDLED_PLUGINS =
            Map.of("smtp", "notify-mail", "mcp", "mcp", "alerts", "alerts", "auth", "accounts", "oidc", "sso");

    private static final DirectiveTable<Integer> GROUP = DirectiveTable.<Integer>of("a concurrency group")
            .on("max_concurrent", (limit, directive) -> directive.positiveInteger());

    static final DirectiveTable<FileCompiler> BLOCKS = DirectiveTable.<FileCompiler>of("a Croniqfile")
            .alsoSuggesting("job", "vars", "import")
            .on("defaults", step(FileCompiler::defaults))
            .on("calendar", step(FileCompiler::calendar))
            .on("concurrency_group", step(FileCompiler::group))
            .on("server", settings(SettingsDirectives.SERVER))
            .on("pull_api", settings(SettingsDirectives.PULL_API))
            .on("observability", settings(SettingsDirectives.OBSERVABILITY))
            .on("policy", settings(SettingsDirectives.POLICY));

    private static final Set<String> IN_SOURCES =
            Set.of("job", "vars", "import", "defaults", "calendar", "concurrency_group", "alerts");

    private record PendingJob(Statement statement, JobDraft defaults) {}

    private final Inliner inliner;
    private final Placeholders placeholders;
    private final Report report;
    private final DirectiveTable<FileCompiler> table;
    private final CalendarCompiler calendars;
    private final AlertsCompiler alerts;
    private final Map<String, Position> declared = new HashMap<>();
    private final Map<String, Integer> groups = new TreeMap<>();
    private final List<Directive> pluginBlocks = new ArrayList<>();
    private final List<PendingJob> pendingJobs = new ArrayList<>();
    private final List<Statement> servers = new ArrayList<>();
    private JobDraft defaults = JobDraft.BUILT_IN;
    private Settings settings = Settings.UNSET;

    FileCompiler(
            List<BlockChecker> checkers,
            List<Notifier> notifiers,
            Inliner inliner,
            Placeholders placeholders,
            Report report) {
        this.inliner = inliner;
        this.placeholders = placeholders;
        this.report = report;
        this.calendars = new CalendarCompiler(inliner, report);
        boolean raised = checkers.stream().anyMatch(checker -> checker.block().equals("alerts"));
        this.alerts = new AlertsCompiler(notifiers, raised, report);
        DirectiveTable<FileCompiler> blocks = BLOCKS;
        for (Map.Entry<String, String> bundled : BUNDLED_PLUGINS.entrySet()) {
            blocks = blocks.refuse(
                    bundled.getKey(),
                    "the '%s' block needs the plugin %s, which is missing"
                            .formatted(bundled.getKey(), bundled.getValue()),
                    "put its jar in the plugins folder, or remove the block");
        }
        for (BlockChecker checker : checkers) {
            if (checker.block().equals("alerts")) {
                blocks = blocks.on("alerts", step((compiler, block) -> alerts.add(block, this::declare)));
            } else if (!BLOCKS.knows(checker.block())) {
                blocks = blocks.on(checker.block(), step((compiler, block) -> compiler.pluginBlock(checker, block)));
            }
        }
        if (placeholders.source() != null) {
            List<String> ofServer = Stream.concat(blocks.offered().stream(), BUNDLED_PLUGINS.keySet().stream())
                    .filter(name -> !IN_SOURCES.contains(name))
                    .toList();
            for (String name : ofServer) {
                blocks = blocks.refuse(
                        name,
                        "a source cannot have the block '%s', which sets up the server".formatted(name),
                        "put it in the server's own Croniqfile");
            }
        }
        this.table = blocks;
    }

    Croniqfile compile(List<Statement> statements, Map<String, String> environment) {
        read(statements);
        SourceReading source = placeholders.source();
        JobCompiler jobs = new JobCompiler(calendars.calendars(), groups.keySet(), source != null, report);
        pendingJobs.forEach(pending -> report.attempt(() -> job(pending, jobs)));
        jobs.checkChains();
        if (source == null) {
            alerts.finish(pluginBlocks, environment);
        } else {
            alerts.finishSource(source.serverBlocks, environment);
            source.sortValues(report);
        }
        Sources storable = DatabasePassword.removeFrom(inliner.sources(), servers, placeholders, report);
        report.failOnErrors();
        return new Croniqfile(
                new Definitions(
                        jobs.jobs(),
                        jobs.schedules(),
                        calendars.definitions(),
                        Collections.unmodifiableMap(groups),
                        alerts.rules()),
                settings,
                report.secrets().and(Secrets.inUrl(requireNonNullElse(settings.db(), ""))),
                List.copyOf(pluginBlocks),
                alerts.channels(),
                report.diagnostics(),
                storable);
    }

    private void read(List<Statement> statements) {
        boolean anyDefined = false;
        for (Statement statement : statements) {
            anyDefined |= statement.is("job") || statement.is("calendar") || statement.is("import");
            if (statement.is("server")) {
                servers.add(statement);
            } else if (statement.is("defaults") && anyDefined) {
                report.warning(
                        statement.first().position(),
                        "these defaults do not reach the jobs and calendars above them",
                        "move them to the top, if they should");
            }
            if (statement.is("job")) {
                pendingJobs.add(new PendingJob(statement, defaults));
            } else if (statement.is("import")) {
                JobDraft outer = defaults;
                read(statement.children());
                defaults = outer;
            } else {
                table.read(placeholders.resolveAll(List.of(statement)), this, report);
            }
        }
    }

    private void job(PendingJob pending, JobCompiler jobs) {
        int faultsBefore = report.faults();
        Directive block = placeholders.resolve(pending.statement());
        if (block != null) {
            String key = declare(block);
            report.attempt(() -> Values.at(block.value().position(), () -> JobKeys.check(key)));
            jobs.add(key, block, pending.defaults(), faultsBefore);
        }
    }

    private void defaults(Directive block) {
        defaults = JobDirectives.DEFAULTS.read(block.onlyBlock(), defaults, report);
    }

    private void calendar(Directive block) {
        calendars.add(declare(block), block, defaults.timezone());
    }

    private void group(Directive block) {
        String name = declare(block);
        groups.put(name, GROUP.read(block.children(), 0, report));
        if (block.children().isEmpty()) {
            throw block.error("group '%s' has no limit".formatted(name), "add max_concurrent N");
        }
    }

    private void pluginBlock(BlockChecker checker, Directive block) {
        report.hideValuesOf(block);
        pluginBlocks.add(block);
        Values.byPlugin(checker.block(), block, () -> checker.check(block, report));
    }

    /** Checks the head of a block such as {@code job NAME { … }}, and gives the name. */
    private String declare(Directive block) {
        if (block.values().isEmpty() || block.block() == null) {
            throw block.error(
                    "'%s' needs a name and a block".formatted(block.name()),
                    "write %s NAME { … }".formatted(block.keyword()));
        }
        String name = Values.name(block);
        Position earlier = declared.putIfAbsent(block.keyword() + " " + name, block.position());
        Optional.ofNullable(placeholders.source())
                .ifPresent(source -> source.declared(block.keyword() + " " + name, block));
        if (earlier != null) {
            report.error(
                    block.position(),
                    "%s '%s' is already defined at %s".formatted(block.keyword(), name, earlier),
                    "rename or remove one of the two");
        }
        return name;
    }

    private static DirectiveTable.Reader<FileCompiler> settings(DirectiveTable<Settings> table) {
        return step((compiler, block) ->
                compiler.settings = table.read(block.onlyBlock(), compiler.settings, compiler.report));
    }

    private static DirectiveTable.Reader<FileCompiler> step(BiConsumer<FileCompiler, Directive> step) {
        return (compiler, block, problems) -> {
            step.accept(compiler, block);
            return compiler;
        };
    }
}
