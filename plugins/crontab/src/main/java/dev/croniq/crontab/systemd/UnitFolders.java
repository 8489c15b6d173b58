package dev.croniq.crontab.systemd;

import dev.croniq.crontab.draft.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folders in which systemd would look for a unit. In a copy of a host, no link leads out of the copy. */
final class UnitFolders {
    private static final Pattern STANDARD =
            Pattern.compile("(.*?)/(?:(?:etc|run|usr/local/lib|usr/lib|lib)/systemd/(system|user)"
                    + "|(home/[^/]++|root)/\\.(?:config|local/share)/systemd/user)");
    private static final List<String> BY_RANK = List.of("etc", "run", "usr/local/lib", "usr/lib", "lib");
    private static final Path NOTHING = Path.of("/dev/null");
    private static final int MOST_LINKS = 8;

    private final @Nullable Path root;
    private final List<Path> folders;
    private final boolean ofUser;
    private final boolean tellsWhatIsEnabled;
    private final @Nullable String owner;
    private final Map<UnitName, Path> enabled = new HashMap<>();

    private UnitFolders(@Nullable Path root, List<Path> folders, boolean ofUser, @Nullable String owner) {
        this.root = root;
        this.folders = folders;
        this.ofUser = ofUser;
        this.owner = owner;
        List<Path> wants = folders.stream()
                .flatMap(folder -> TextFile.entries(folder).stream())
                .filter(UnitFolders::enables)
                .toList();
        this.tellsWhatIsEnabled = !wants.stream().allMatch(this::isOfPackages);
        // A package's own link comes last and so counts, as it outlasts "systemctl disable".
        wants.stream()
                .flatMap(folder -> TextFile.entries(folder).stream())
                .filter(link -> link.toString().endsWith(".timer"))
                .forEach(link -> enabled.put(nameOf(link), link));
    }

    /** @param others searched too, if the folder's path does not tell its host's other folders */
    static UnitFolders around(Path folder, List<Path> others) {
        Matcher standard = STANDARD.matcher(absolute(folder).toString());
        if (!standard.matches()) {
            List<Path> folders = Stream.concat(Stream.of(folder), others.stream())
                    .map(UnitFolders::absolute)
                    .distinct()
                    .toList();
            return new UnitFolders(null, folders, absolute(folder).endsWith("systemd/user"), null);
        }
        Path root = Path.of(standard.group(1) + "/");
        String home = standard.group(3);
        boolean ofUser = !"system".equals(standard.group(2));
        List<Path> folders = new ArrayList<>();
        BY_RANK.forEach(base -> folders.add(root.resolve(base).resolve(ofUser ? "systemd/user" : "systemd/system")));
        if (home != null) {
            folders.add(0, root.resolve(home).resolve(".config/systemd/user"));
            folders.add(3, root.resolve(home).resolve(".local/share/systemd/user"));
        }
        return new UnitFolders(root, folders, ofUser, home == null ? null : home.replaceFirst(".*/", ""));
    }

    static boolean isStandard(Path folder) {
        return STANDARD.matcher(absolute(folder).toString()).matches();
    }

    /** Whether it is a folder such as {@code timers.target.wants}. */
    static boolean enables(Path folder) {
        return absolute(folder).toString().matches(".*\\.(?:wants|requires)");
    }

    static UnitName nameOf(Path file) {
        return new UnitName(String.valueOf(file.getFileName()));
    }

    static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }

    boolean ofUser() {
        return ofUser;
    }

    /** The user in whose home they lie. */
    Optional<String> owner() {
        return Optional.ofNullable(owner);
    }

    List<UnitName> enabledTimers() {
        return enabled.keySet().stream()
                .sorted(Comparator.comparing(UnitName::full))
                .toList();
    }

    /** False also where nothing tells, as in a folder of a project, or a package's files. */
    boolean isDisabled(UnitName timer) {
        return tellsWhatIsEnabled && !enabled.containsKey(timer);
    }

    boolean isEnabledForGood(UnitName timer) {
        Path link = enabled.get(timer);
        return link != null && isOfPackages(link);
    }

    private boolean isOfPackages(Path path) {
        return root != null && root.relativize(path).toString().matches("(?:usr|lib)/.*");
    }

    boolean isMasked(UnitName name) {
        return find(name).filter(file -> file.equals(NOTHING) || isEmpty(file)).isPresent();
    }

    /** The file that counts for the name, with links followed. It may be missing, if a link leads nowhere. */
    Optional<Path> find(UnitName name) {
        return Stream.of(name, name.template())
                .flatMap(each -> folders.stream().map(folder -> folder.resolve(each.full())))
                .filter(file -> Files.exists(file, LinkOption.NOFOLLOW_LINKS))
                .findFirst()
                .map(this::followed);
    }

    /** The unit's own name, for a name that may be an alias. */
    UnitName resolve(UnitName name) {
        return find(name)
                .map(UnitFolders::nameOf)
                .filter(real -> real.isValid() && real.type().equals(name.type()))
                .map(real -> real.isTemplate() ? real.withInstance(name.instance()) : real)
                .orElse(name);
    }

    Optional<Unit> read(UnitName name) {
        return find(name).filter(Files::isRegularFile).map(file -> {
            UnitName real = resolve(name);
            List<UnitFile> files = Stream.concat(Stream.of(file), dropIns(real, name))
                    .map(each -> UnitFile.of(
                            new TextFile(shown(each), TextFile.read(each).text()), name.type()))
                    .toList();
            return new Unit(real, files);
        });
    }

    /** Relative to the working folder, if it lies within. */
    static String shown(Path file) {
        Path here = absolute(Path.of(""));
        return (file.startsWith(here) && here.getNameCount() > 0 ? here.relativize(file) : file).toString();
    }

    /** They apply in the order of their names. Of those that share one, only the first that is found does. */
    private Stream<Path> dropIns(UnitName name, UnitName alias) {
        Map<String, Path> byName = new TreeMap<>();
        for (List<String> names : List.of(name.dropInFolders(), alias.dropInFolders(), List.of(name.type() + ".d"))) {
            folders.stream()
                    .flatMap(folder -> names.stream().map(folder::resolve))
                    .flatMap(folder -> TextFile.entries(followed(folder)).stream())
                    .filter(file -> nameOf(file).full().matches("[^.].*\\.conf"))
                    .forEach(file -> byName.putIfAbsent(nameOf(file).full(), file));
        }
        return byName.values().stream().map(this::followed).filter(file -> !file.equals(NOTHING));
    }

    private Path followed(Path path) {
        Path file = path;
        try {
            for (int links = 0; Files.isSymbolicLink(file); links++) {
                if (links == MOST_LINKS) {
                    throw new IOException("its links form a loop");
                }
                Path target = Files.readSymbolicLink(file);
                file = root != null && target.isAbsolute() && !target.equals(NOTHING)
                        ? root.resolve(target.normalize().toString().substring(1))
                        : file.resolveSibling(target).normalize();
            }
            return file;
        } catch (IOException e) {
            throw TextFile.unreadable(shown(path), e);
        }
    }

    private static boolean isEmpty(Path file) {
        return Files.isRegularFile(file) && file.toFile().length() == 0;
    }
}
