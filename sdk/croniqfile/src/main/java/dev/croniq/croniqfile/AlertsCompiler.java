package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.Environment;
import dev.croniq.plugin.alert.Alert.Kind;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveException;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Position;
import dev.croniq.plugin.language.Suggestions;
import dev.croniq.plugin.model.AlertRule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compiles the {@code alerts} blocks of one load. The plugin alerts reads the rules, and each channel's notifier checks it. */
final class AlertsCompiler {
    /** Only so that the error can name the plugin. Any plugin may claim any kind. */
    private static final Map<String, String> BUNDLED_PLUGINS =
            Map.of("shell", "notify-shell", "webhook", "notify-webhook", "email", "notify-mail");

    /** Someone who sets it counts on hearing of failures, so it may not go unserved. */
    private static final String HOOK_VARIABLE = "CRONIQ_ON_FAILURE_CMD";

    private static final Duration DEFAULT_WAIT = Duration.ofMinutes(10);
    private static final String DEFAULT_SWITCH = "default_rule";
    private static final List<Kind> DEFAULT_EVENTS = List.of(
            Kind.JOB_FAILED,
            Kind.JOB_BLOCKED,
            Kind.JOB_MISSED_FIRE,
            Kind.JOB_SLA_MISSED,
            Kind.JOB_RECOVERED,
            Kind.STORE_DOWN,
            Kind.CHANNEL_BROKEN);
    private static final List<Kind> TIMED = List.of(Kind.JOB_BLOCKED, Kind.MAINTENANCE_ACTIVE);
    private static final List<String> TRIGGERS = Stream.concat(
                    DEFAULT_EVENTS.stream(), Stream.of(Kind.JOB_OUTPUT, Kind.RUNNER_LOST, Kind.MAINTENANCE_ACTIVE))
            .map(Kind::toString)
            .toList();

    static final DirectiveTable<AlertRule> RULE = DirectiveTable.<AlertRule>of("an alert rule")
            .on("when", (rule, d) -> rule.withWhen(Values.plus(rule.when(), triggers(d), d)))
            .on("job_key", (rule, d) -> rule.withJobKeys(d.texts()))
            .on("min_attempts", (rule, d) -> rule.withMinAttempts(d.positiveInteger()))
            .on("min_consecutive", (rule, d) -> rule.withMinConsecutive(d.positiveInteger()))
            .on("dead_letter", (rule, d) -> rule.withDeadLetter(d.flag()))
            .on("throttle", (rule, d) -> rule.withThrottle(Values.optionalDuration(d)))
            .on("expected_within", (rule, d) -> rule.withExpectedWithin(Values.positiveDuration(d)))
            .on("channels", (rule, d) -> rule.withChannels(Values.plus(rule.channels(), d.texts(), d)));

    private final Map<String, Notifier> notifiers = new TreeMap<>();
    private final boolean raised;
    private final Report report;
    private final Set<String> channelNames = new LinkedHashSet<>();
    private final List<Directive.Value> channelsUsed = new ArrayList<>();
    private final Map<String, Channel> channels = new LinkedHashMap<>();
    private final Set<String> withoutDefault = new HashSet<>();
    private final List<AlertRule> rules = new ArrayList<>();

    /** @param raised whether a plugin has claimed the block, and so raises alerts */
    AlertsCompiler(List<Notifier> notifiers, boolean raised, Report report) {
        this.raised = raised;
        notifiers.forEach(notifier -> this.notifiers.putIfAbsent(notifier.kind(), notifier));
        this.report = report;
    }

    /** @param declare checks the head of a channel or rule, and gives its name */
    void add(Directive block, Function<Directive, String> declare) {
        DirectiveTable.<AlertsCompiler>of("alerts")
                .on("channel", (self, d, problems) -> channel(declare.apply(d), d))
                .on("rule", (self, d, problems) -> rule(declare.apply(d), d))
                .read(block.onlyBlock(), this, report);
    }

    /** Call it once all blocks are read, since a rule may stand above its channels. */
    void finish(List<Directive> pluginBlocks, Map<String, String> environment) {
        for (Directive.Value used : channelsUsed) {
            if (!channelNames.contains(used.text())) {
                report.error(
                        used.position(),
                        "unknown channel '%s'".formatted(used.text()),
                        Suggestions.among(used.text(), channelNames));
            }
        }
        finishSource(pluginBlocks, environment);
        addHooks(environment);
    }

    /** A source's rules may name the server's channels, and the failure hook is not its to set up. */
    void finishSource(List<Directive> pluginBlocks, Map<String, String> environment) {
        // A notifier is asked only about blocks that are valid.
        for (Channel channel : report.faults() == 0 ? channels() : List.<Channel>of()) {
            Consumer<String> warn = missing -> report.warning(
                    channel.target().position(),
                    "channel '%s' cannot deliver: %s".formatted(channel.name(), missing),
                    null);
            report.attempt(() -> ask(
                    channel,
                    its -> its.missing(channel, pluginBlocks, environment).ifPresent(warn)));
        }
        addDefaultRules();
    }

    private void addHooks(Map<String, String> environment) {
        List<Channel> hooks = notifiers.values().stream()
                .flatMap(notifier -> notifier.failureHook(environment).stream())
                .toList();
        hooks.forEach(this::addHook);
        if ((hooks.isEmpty() || !raised)
                && new Environment(environment).text(HOOK_VARIABLE).isPresent()) {
            report.error(
                    new Position(HOOK_VARIABLE, 0, 0),
                    "this variable needs the plugin %s, which is missing"
                            .formatted(hooks.isEmpty() ? "notify-shell" : "alerts"),
                    "put its jar in the plugins folder, or unset the variable");
        }
    }

    List<Channel> channels() {
        return List.copyOf(channels.values());
    }

    List<AlertRule> rules() {
        return List.copyOf(rules);
    }

    private AlertsCompiler channel(String name, Directive block) {
        channelNames.add(name);
        report.hideValuesOf(block);
        List<Directive> targets = block.children().stream()
                .filter(d -> notifiers.containsKey(d.keyword()) || BUNDLED_PLUGINS.containsKey(d.keyword()))
                .toList();
        if (targets.isEmpty() && report.incomplete.contains(block.position())) {
            return this;
        }
        if (targets.isEmpty()) {
            throw noKind(name, block);
        }
        if (targets.size() > 1) {
            throw targets.get(1)
                    .error("channel '%s' has more than one target".formatted(name), "give each its own channel");
        }
        Directive target = targets.get(0);
        if (!notifiers.containsKey(target.keyword())) {
            throw target.error(
                    "a '%s' channel needs the plugin %s, which is missing"
                            .formatted(target.keyword(), BUNDLED_PLUGINS.get(target.keyword())),
                    "put its jar in the plugins folder, or remove the channel");
        }
        List<Directive> options = new ArrayList<>();
        for (Directive option : Stream.concat(target.children().stream(), block.children().stream())
                .toList()) {
            if (!option.keyword().equals(DEFAULT_SWITCH)) {
                options.add(option);
            } else if (!option.plain().flag()) {
                withoutDefault.add(name);
            }
        }
        options.remove(target);
        Channel channel = new Channel(name, target, List.copyOf(options));
        ask(channel, notifier -> notifier.check(channel, report));
        channels.put(name, channel);
        return this;
    }

    private DirectiveException noKind(String name, Directive block) {
        if (block.children().isEmpty()) {
            return block.error("channel '%s' has no target".formatted(name), Suggestions.among("", notifiers.keySet()));
        }
        Directive first = block.children().get(0);
        String others = notifiers.isEmpty() ? "" : ", or " + Suggestions.among(first.keyword(), notifiers.keySet());
        return first.error(
                "no plugin offers channels of the kind '%s'".formatted(first.name()),
                "put its jar in the plugins folder" + others);
    }

    private void ask(Channel channel, Consumer<Notifier> question) {
        Values.byPlugin(
                channel.kind(), channel.target(), () -> question.accept(requireNonNull(notifiers.get(channel.kind()))));
    }

    private AlertsCompiler rule(String name, Directive block) {
        int faultsBefore = report.faults();
        AlertRule rule = RULE.read(block.children(), AlertRule.named(name), report);
        rules.add(rule);
        block.children().stream()
                .filter(d -> d.keyword().equals("channels"))
                .forEach(d -> channelsUsed.addAll(d.values()));
        if (report.faults() > faultsBefore) {
            return this;
        }
        if (rule.when().isEmpty()) {
            throw block.error("rule '%s' does not say when".formatted(name), "add, say, when job_failed");
        }
        for (Kind kind : rule.when()) {
            if (TIMED.contains(kind) && rule.expectedWithin().isZero()) {
                throw block.error("'when %s' needs a time".formatted(kind), "add, say, expected_within 10m");
            }
        }
        if (rule.channels().isEmpty()) {
            report.warning(block.position(), "rule '%s' tells nobody".formatted(name), "add channels NAME…");
        }
        return this;
    }

    /** A rule replaces the default on its channels, for the events that it names. */
    private void addDefaultRules() {
        Map<List<Kind>, List<String>> byEvents = new LinkedHashMap<>();
        for (String channel : channels.keySet()) {
            Set<Kind> named = EnumSet.noneOf(Kind.class);
            rules.stream().filter(rule -> rule.channels().contains(channel)).forEach(rule -> named.addAll(rule.when()));
            // A rule may ask for the recoveries of a few jobs, while the default tells of the trouble of all.
            named.remove(Kind.JOB_RECOVERED);
            if (!withoutDefault.contains(channel)) {
                List<Kind> events = DEFAULT_EVENTS.stream()
                        .filter(kind -> !named.contains(kind))
                        .toList();
                byEvents.computeIfAbsent(events, first -> new ArrayList<>()).add(channel);
            }
        }
        AlertRule usual = AlertRule.named(free("default", ruleNames()))
                .withOrigin(AlertRule.Origin.DEFAULT)
                .withExpectedWithin(DEFAULT_WAIT);
        byEvents.forEach((events, names) -> rules.add(usual.withWhen(events).withChannels(List.copyOf(names))));
    }

    private void addHook(Channel hook) {
        String name = free(free(hook.name(), channels.keySet()), ruleNames());
        channels.put(name, new Channel(name, hook.target(), hook.options()));
        rules.add(AlertRule.named(name)
                .withOrigin(AlertRule.Origin.HOOK)
                .withWhen(List.of(Kind.JOB_FAILED))
                .withChannels(List.of(name)));
    }

    private Set<String> ruleNames() {
        return rules.stream().map(AlertRule::name).collect(Collectors.toSet());
    }

    private static String free(String name, Set<String> taken) {
        return taken.contains(name) ? free(name + "_", taken) : name;
    }

    private static List<Kind> triggers(Directive directive) {
        return directive.someValues().stream()
                .map(value -> Kind.valueOf(value.oneOf(TRIGGERS).toUpperCase(Locale.ROOT)))
                .toList();
    }
}
