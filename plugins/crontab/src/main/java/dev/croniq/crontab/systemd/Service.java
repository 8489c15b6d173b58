package dev.croniq.crontab.systemd;

import static dev.croniq.crontab.draft.Syntax.quoted;
import static dev.croniq.crontab.draft.Syntax.value;

import dev.croniq.crontab.draft.Argument;
import dev.croniq.crontab.draft.JobBlock;
import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.crontab.systemd.Setting.Fate;
import dev.croniq.crontab.systemd.Values.Word;
import dev.croniq.plugin.model.LikelySecrets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads a service as a runner's own command. Any setting that is not known to mean the same under a runner is a reason
 * to start the unit instead, so that sandboxing, conditions and settings of later versions all stay in force.
 */
final class Service {
    static final String VARIABLE_NAME = "[A-Za-z_]\\w*+";

    private static final String SECTION = "Service";
    private static final String PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
    private static final List<String> COMMANDS = List.of("ExecStartPre", "ExecStart", "ExecStartPost");
    private static final List<String> KEYS = Stream.concat(
                    COMMANDS.stream(),
                    Stream.of(
                            "Type",
                            "User",
                            "Group",
                            "WorkingDirectory",
                            "Environment",
                            "EnvironmentFile",
                            "Nice",
                            "UMask",
                            "SuccessExitStatus",
                            "TimeoutSec",
                            "TimeoutStartSec",
                            "RuntimeMaxSec"))
            .toList();
    /** Defaults that are spelled out, and what only steers output, which goes to the run's log. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(?:Description|Documentation|SourcePath|RefuseManualStart|Syslog\\w++)=.*|\\w++=|StandardInput=null"
                    + "|Standard(?:Output|Error)=(?:journal|syslog)|StandardError=inherit|Restart=no"
                    + "|RemainAfterExit=(?i:no|false|off|0)");

    private static final Pattern ALWAYS_UP = Pattern.compile(
            "(?:network|network-online|nss-lookup|time-sync|local-fs|remote-fs|basic|syslog|multi-user)\\.target");

    private final Unit unit;
    private final UnitName timer;
    private final Set<String> needsUnitFor = new LinkedHashSet<>();
    private final List<ExecLine> commands = new ArrayList<>();
    private final List<String> settings = new ArrayList<>();
    private final Map<String, String> env = new LinkedHashMap<>();
    private final Map<String, String> passwords = new LinkedHashMap<>();
    private String user = "root";
    private String group = "";
    private String workdir = "/";
    private Duration timeout = Duration.ZERO;
    private boolean hasFile;

    Service(Unit unit, UnitName timer) {
        this.unit = unit;
        this.timer = timer;
    }

    /** Whether these units are all up by the time that a runner gets work. */
    static boolean isAlwaysUp(String units) {
        return Stream.of(units.split("\\s+", -1)).allMatch(ALWAYS_UP.asMatchPredicate());
    }

    /** @throws NotCarried if systemd itself would refuse the unit */
    void read() {
        unit.failMiswritten(SECTION, KEYS);
        Stream.concat(unit.in("Unit").stream(), unit.in(SECTION).stream())
                .filter(setting -> !isKnown(setting))
                .forEach(setting -> needsUnitFor.add(setting.key + "="));
        readLast("Type", type -> requireThat(type.matches("oneshot|simple|exec"), "this type"));
        readLast("User", name -> user = name);
        readLast("Group", name -> group = ":" + name);
        readLast("WorkingDirectory", this::setWorkdir);
        readLast("Nice", nice -> add("nice", nice, "-?1?\\d|-20"));
        readLast("UMask", mask -> add("umask", mask.replaceFirst("^0(?=\\d{3}$)", ""), "[0-7]{3}"));
        list("Environment").forEach(setting -> read(setting, () -> addVariables(setting)));
        list("EnvironmentFile").forEach(setting -> read(setting, () -> addFile(setting)));
        COMMANDS.forEach(key -> list(key).forEach(setting -> read(setting, () -> addCommands(setting))));
        readSuccessCodes();
        unit.last(
                        SECTION,
                        isOneshot() ? new String[] {"TimeoutSec", "TimeoutStartSec"} : new String[] {"RuntimeMaxSec"})
                .ifPresent(setting -> read(setting, () -> setTimeout(setting.value)));
        if (unit.all().stream().anyMatch(setting -> COMMANDS.contains(setting.key) && setting.fault() != null)) {
            throw new NotCarried("a command of %s cannot be read".formatted(unit.name()));
        }
        if (unit.all().stream().anyMatch(setting -> setting.fault() != null)) {
            // Whatever systemd makes of such a line, it then goes on doing so.
            needsUnitFor.add("a faulty line");
        }
        if (list("ExecStart").isEmpty()
                && list("ExecStop").isEmpty()
                && unit.text("Unit", "SuccessAction").isEmpty()) {
            throw new NotCarried(unit.name() + " has no ExecStart= under [Service]");
        }
        if (list("ExecStart").size() > 1 && !isOneshot()) {
            throw new NotCarried(unit.name() + " has several ExecStart=, which systemd allows only with Type=oneshot; a"
                    + " drop-in replaces the command if it starts with an empty ExecStart=");
        }
    }

    boolean isOneshot() {
        return unit.text(SECTION, "Type").equals("oneshot");
    }

    /** The settings that a runner cannot carry out. If there are none, it can run the commands itself. */
    Set<String> needsUnitFor() {
        return needsUnitFor;
    }

    Duration timeout() {
        return timeout;
    }

    /** By the place of each, what looks like a password. */
    Map<String, String> passwords() {
        return passwords;
    }

    /** Makes the unit responsible for all that is in force. */
    void leaveToUnit() {
        Stream.concat(unit.in("Unit").stream(), unit.in(SECTION).stream())
                .forEach(setting -> setting.become(Fate.LEFT_TO_UNIT));
        unit.in("Unit").stream()
                .filter(setting -> setting.key.matches("Wants|Requires|BindsTo|Upholds"))
                .filter(setting -> Stream.of(setting.value.split("\\s+", -1)).anyMatch(this::isTimer))
                .forEach(
                        setting -> setting.fail("each start of the unit would switch the timer on again, and both would"
                                + " then run it; remove the timer from this line before the cutover"));
    }

    /** @param prelude what a shell does first, if anything */
    void run(JobBlock job, String prelude) {
        ExecLine first = commands.get(0);
        boolean plain =
                prelude.isEmpty() && commands.size() == 1 && !first.mayFail() && !Argument.needShell(first.arguments());
        List<String> lines = new ArrayList<>();
        lines.add(
                plain
                        ? Argument.args(first.arguments())
                        : "command "
                                + quoted(prelude
                                        + commands.stream().map(ExecLine::shell).collect(Collectors.joining(" && "))));
        lines.add("user " + value(user + group));
        if (!workdir.equals("~")) {
            lines.add("workdir " + value(workdir));
        }
        lines.addAll(settings);
        Map<String, String> variables = new LinkedHashMap<>(hasFile ? Map.of() : Map.of("PATH", PATH));
        variables.putAll(env);
        job.runner(plain ? "exec" : "shell", lines, variables);
    }

    private boolean isTimer(String name) {
        return name.replace("%N", unit.name().stem())
                .replace("%p", unit.name().prefix())
                .replace("%i", unit.name().instance())
                .equals(timer.full());
    }

    private boolean isKnown(Setting setting) {
        return HARMLESS.matcher(setting.text()).matches()
                || (setting.section.equals(SECTION)
                        ? KEYS.contains(setting.key)
                        : (setting.key.matches("After|Wants") && isAlwaysUp(setting.value))
                                || (setting.key.matches("Wants|Requires") && isTimer(setting.value)));
    }

    private List<Setting> list(String key) {
        return unit.list(SECTION, key::equals);
    }

    private void readLast(String key, Consumer<String> reader) {
        unit.last(SECTION, key)
                .ifPresent(setting ->
                        read(setting, () -> reader.accept(Values.withSpecifiers(setting.value, unit.name()))));
    }

    private void read(Setting setting, Runnable reading) {
        try {
            setting.carry(reading);
        } catch (NeedsUnit part) {
            needsUnitFor.add("%s= (%s)".formatted(setting.key, part.getMessage()));
        }
    }

    private static void requireThat(boolean runnerCan, String otherwise) {
        if (!runnerCan) {
            throw new NeedsUnit(otherwise);
        }
    }

    private void add(String directive, String text, String form) {
        requireThat(text.matches(form), "this value");
        settings.add(directive + " " + text);
    }

    private void setWorkdir(String folder) {
        requireThat(folder.equals("~") || folder.startsWith("/"), "a folder that may be missing");
        workdir = folder;
    }

    private void addVariables(Setting setting) {
        for (Word word : Values.words(setting.value)) {
            String[] parts = Values.withSpecifiers(word.text(), unit.name()).split("=", 2);
            requireThat(!word.hasUnknownEscape(), "an unknown escape");
            if (parts.length < 2 || !parts[0].matches(VARIABLE_NAME)) {
                throw new NotCarried("systemd ignores a word that is not NAME=value; put \"NAME=a b\" in quotes");
            }
            env.put(parts[0], parts[1]);
            if (LikelySecrets.in(parts[0], parts[1])) {
                passwords.put(setting.place, parts[0]);
            }
        }
    }

    /** Under systemd a file wins over {@code Environment=}, and under a runner it loses. */
    private void addFile(Setting setting) {
        String file = Values.withSpecifiers(setting.value, unit.name());
        boolean alone = !hasFile && env.isEmpty();
        hasFile = true;
        requireThat(file.matches("/[^*?\\[]*+"), "a file that may be missing");
        requireThat(alone, "beside other variables");
        settings.add("env_file " + value(file));
    }

    private void addCommands(Setting setting) {
        boolean switchesUser = !(user + group).matches("root(?::root)?");
        commands.addAll(ExecLine.of(setting.value, new ExecLine.Context(unit.name(), env, hasFile, switchesUser)));
        requireThat(!commands.isEmpty(), "no command");
        requireThat(isOneshot() || setting.key.equals("ExecStart"), "in a service that is not Type=oneshot");
        if (LikelySecrets.in(setting.value)) {
            passwords.put(setting.place, "the command holds what");
        }
    }

    private void readSuccessCodes() {
        List<String> codes = new ArrayList<>();
        for (Setting setting : list("SuccessExitStatus")) {
            read(setting, () -> {
                requireThat(commands.size() <= 1, "with several commands");
                for (String code : setting.value.split("\\s+", -1)) {
                    requireThat(code.matches("\\d{1,3}") && Integer.parseInt(code) < 256, "a name or a signal");
                    codes.add(code);
                }
            });
        }
        if (!codes.isEmpty()) {
            settings.add("success_codes 0 " + String.join(" ", codes));
        }
    }

    private void setTimeout(String text) {
        timeout = text.equals("infinity") ? Duration.ZERO : Values.span(text);
        requireThat(timeout.isZero() || commands.size() <= 1, "which holds for each of several commands");
    }
}
