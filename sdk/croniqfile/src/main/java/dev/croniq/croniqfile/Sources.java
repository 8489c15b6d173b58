package dev.croniq.croniqfile;

import dev.croniq.plugin.Texts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The text of a Croniqfile and its imports, as JSON can hold it: enough to compile it again without those files. Its
 * placeholders are unresolved, and the password of {@code server { db }} is masked.
 *
 * @param files the Croniqfile first
 * @param watched absolute paths whose change calls for a reload: the files, those that placeholders read, and the
 *     folders that import patterns list
 */
public record Sources(List<File> files, List<String> watched) {

    /** Begins the key of a calendar file among a file's imports. */
    static final String ICS = "ics ";

    /**
     * @param name what errors call it
     * @param path absolute
     * @param imports the paths of the files that each of its imports and {@code ics} rules matched
     */
    public record File(String name, String path, String text, Map<String, List<String>> imports) {}

    /** Those that are Croniqfiles. */
    public static List<File> withoutCalendars(List<File> files) {
        Set<String> calendars = files.stream()
                .flatMap(file -> file.imports().entrySet().stream())
                .filter(named -> named.getKey().startsWith(ICS))
                .flatMap(named -> named.getValue().stream())
                .collect(Collectors.toSet());
        return files.stream().filter(file -> !calendars.contains(file.path())).toList();
    }

    public List<Path> paths() {
        return watched.stream().map(Path::of).toList();
    }

    /** The same for the same texts, wherever the files lie and whatever their line ends. */
    public String fingerprint() {
        return Texts.sha256(files.stream().map(file -> file.text() + '\0').collect(Collectors.joining()));
    }
}
