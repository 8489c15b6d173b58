package dev.croniq.crontab.systemd;

import dev.croniq.crontab.draft.Draft;
import dev.croniq.crontab.draft.Summary;
import dev.croniq.crontab.draft.Syntax;
import dev.croniq.crontab.draft.TextFile;
import dev.croniq.plugin.SetupException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the timers that the arguments stand for, each once, and says how to switch them off. */
public final class TimerImport {
    private static final Pattern SECTION = Pattern.compile("(?m)^[ \\t\\uFEFF]*+\\[(?:Unit|Timer|Service)]");

    private final Draft draft;
    private final Summary summary;
    private final @Nullable String user;
    private final boolean startUnits;
    private final List<Path> others = new ArrayList<>();
    private final Map<Path, UnitFolders> foldersAround = new HashMap<>();
    private final Map<String, Optional<Path>> seen = new HashMap<>();
    private final Set<UnitName> accountedFor = new HashSet<>();
    private final Set<UnitName> enabled = new HashSet<>();
    private final Set<UnitName> templatesWithNamedInstances = new HashSet<>();
    private final List<Path> services = new ArrayList<>();
    private final Map<String, List<String>> cutover = new LinkedHashMap<>();

    /** @param user whose units they are, if they are a user's */
    public TimerImport(Draft draft, @Nullable String user, boolean startUnits) {
        this.draft = draft;
        this.summary = draft.summary();
        this.user = user;
        this.startUnits = startUnits;
    }

    /** Whether it is a timer, a service, or a folder that belongs to units. */
    public static boolean takes(Path path) {
        return path.toString().matches(".*\\.(?:timer|service|wants|requires)|.*[./](?:timer|service)\\.d(?:/[^/]*)?");
    }

    public static boolean recognises(TextFile file) {
        return SECTION.matcher(file.text()).find();
    }

    /** A timer and its service may be named from different folders. */
    public void searchBeside(List<Path> arguments) {
        arguments.stream()
                .filter(path -> Files.isDirectory(path) || takes(path))
                .forEach(path -> others.add(Files.isDirectory(path) ? path : folderOf(path)));
        arguments.stream()
                .map(UnitFolders::nameOf)
                .filter(name -> name.isValid()
                        && name.type().equals("timer")
                        && !name.instance().isEmpty())
                .forEach(name -> templatesWithNamedInstances.add(name.template()));
    }

    public void addFile(Path file) {
        UnitName name = UnitFolders.nameOf(file);
        if (name.type().equals("timer")) {
            UnitFolders folders = around(folderOf(file));
            if (!name.isValid()) {
                failName(file);
            } else if (folders.find(name).isEmpty()) {
                throw new SetupException("there is no file " + file);
            } else {
                instances(folders, name, file).forEach(timer -> add(folders, timer, file));
            }
        } else if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new SetupException("there is no file " + file);
        } else if (name.type().equals("service")) {
            services.add(file);
        } else {
            summary.say(file + ": a drop-in counts where its unit is imported");
        }
    }

    /** @return whether the folder is one of systemd's own, and so holds nothing else to import */
    public boolean addFolder(Path folder) {
        boolean own = UnitFolders.isStandard(folder) || UnitFolders.enables(folder) || takes(folder);
        List<Path> entries = TextFile.entries(folder);
        List<Path> timers = entries.stream()
                .filter(file -> file.toString().endsWith(".timer"))
                .toList();
        if (!own) {
            entries.stream()
                    .filter(file -> file.toString().endsWith(".service"))
                    .forEach(services::add);
        }
        if (timers.isEmpty() && !own) {
            return false;
        }
        UnitFolders folders = around(folder);
        enabled.addAll(folders.enabledTimers());
        summary.say("%s: %s".formatted(folder, Summary.count(timers.size(), "timer file")));
        for (Path file : timers) {
            UnitName name = UnitFolders.nameOf(file);
            if (!name.isValid()) {
                failName(file);
            } else if (!name.isTemplate() && !folders.isMasked(name) && folders.isDisabled(folders.resolve(name))) {
                summary.warn(
                        file.toString(), "passed over, as it is not enabled; to import it, name it as an argument");
            } else if (name.isTemplate()
                    && folders.isDisabled(name)
                    && enabledInstances(folders, name).isEmpty()) {
                summary.warn(file.toString(), "passed over, as no instance of it is enabled");
            } else {
                instances(folders, name, file).forEach(timer -> add(folders, timer, file));
            }
        }
        return own;
    }

    public void finish() {
        services.stream()
                .filter(file -> !accountedFor.contains(UnitFolders.nameOf(file)))
                .distinct()
                .forEach(file -> summary.warn(
                        file.toString(), "passed over, as no imported timer starts it; name its .timer file"));
        enabled.removeAll(accountedFor);
        if (!enabled.isEmpty()) {
            draft.sayAtEnd("These enabled timers lie in other folders, and stay with systemd: "
                    + enabled.stream().map(UnitName::full).sorted().collect(Collectors.joining(" ")));
        }
        cutover.forEach((command, timers) -> draft.sayAtEnd("At the cutover, " + command + String.join(" ", timers)));
    }

    private List<UnitName> instances(UnitFolders folders, UnitName name, Path file) {
        List<UnitName> instances = name.isTemplate() ? enabledInstances(folders, name) : List.of(name);
        if (instances.isEmpty() && !templatesWithNamedInstances.contains(name)) {
            draft.notCarried(
                    file.toString(),
                    "no instance of this template is enabled; name each as an argument, as in "
                            + file.resolveSibling(name.withInstance("NAME").full()));
        }
        return instances;
    }

    private static List<UnitName> enabledInstances(UnitFolders folders, UnitName template) {
        return folders.enabledTimers().stream()
                .filter(timer -> !timer.isTemplate() && timer.template().equals(template))
                .toList();
    }

    private void add(UnitFolders folders, UnitName alias, Path named) {
        UnitName name = folders.resolve(alias);
        accountedFor.addAll(List.of(alias, name));
        String owner = !folders.ofUser()
                ? null
                : user != null ? user : folders.owner().orElse(draft.target().user());
        Optional<Path> file = folders.find(alias);
        String id = owner + " " + name;
        if (seen.containsKey(id)) {
            if (!file.equals(seen.get(id))) {
                summary.warn(named.toString(), "passed over, as a timer of this name has been read already");
            }
            return;
        }
        seen.put(id, file);
        if (folders.isMasked(alias)) {
            summary.warn(named.toString(), "passed over, as %s is masked, or empty".formatted(alias));
            return;
        }
        Unit unit = folders.read(alias).orElse(null);
        if (unit == null) {
            draft.notCarried(
                    named.toString(),
                    "it leads to %s, which is missing; copy that too"
                            .formatted(file.map(UnitFolders::shown).orElse("a file")));
            return;
        }
        TimerJob job = new TimerJob(draft, folders, unit, owner, startUnits);
        if (job.write()) {
            String verb = folders.isEnabledForGood(name) ? "mask" : "disable";
            String command = owner == null
                    ? "run on the host: systemctl %s --now ".formatted(verb)
                    : "run as %s: systemctl --user %s --now ".formatted(owner, verb);
            cutover.computeIfAbsent(command, same -> new ArrayList<>()).add(Syntax.shellWord(name.full()));
            if (owner != null) {
                draft.sayAtEnd(
                        "A user's units can be started only while that user's manager runs: loginctl enable-linger "
                                + Syntax.shellWord(owner));
            }
        }
        accountedFor.addAll(List.of(job.service(), job.service().template()));
    }

    private void failName(Path file) {
        draft.notCarried(
                file.toString(), "systemd reads no unit of this name; it allows letters, digits and : _ . - \\ @");
    }

    private UnitFolders around(Path folder) {
        Path units = UnitFolders.enables(folder) ? folderOf(folder) : UnitFolders.absolute(folder);
        return foldersAround.computeIfAbsent(units, same -> UnitFolders.around(units, others));
    }

    private static Path folderOf(Path file) {
        return UnitFolders.absolute(file).resolve("..").normalize();
    }
}
