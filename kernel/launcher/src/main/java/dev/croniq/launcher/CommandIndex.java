package dev.croniq.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croniq.plugin.SetupException;
import dev.croniq.runtime.plugins.Plugins;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** What plugins list in {@code META-INF/commands.idx}. It is read without loading any of them. */
final class CommandIndex {
    private static final String FILE = "META-INF/commands.idx";
    private static final Pattern LINE =
            Pattern.compile("([^-\\s]\\S*(?: [^-\\s]\\S*)?) = \\S+|(server --\\S+ \\S+) = \\S+ .+");

    /**
     * @param words a command, a command and its subcommand, or {@code server} with a flag and its label
     * @param value a class, or for a flag its variable and its help
     * @param jar null for the class path
     */
    record Entry(List<String> words, String value, @Nullable Path jar) {}

    private CommandIndex() {}

    /** The entries of one command, or with null of all. Jars after the one that has the command stay unopened. */
    static List<Entry> read(Path folder, @Nullable String command) {
        List<Entry> entries = new ArrayList<>();
        for (Path jar : Plugins.jarsIn(folder)) {
            try (ZipFile zip = new ZipFile(jar.toFile())) {
                ZipEntry index = zip.getEntry(FILE);
                if (index != null && add(zip.getInputStream(index), jar, command, entries)) {
                    return entries;
                }
            } catch (IOException damaged) {
                // Whatever needs all plugins names it. The commands of the others still work.
            }
        }
        try {
            for (URL index :
                    Collections.list(CommandIndex.class.getClassLoader().getResources(FILE))) {
                add(index.openStream(), null, command, entries);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return entries;
    }

    /** @return whether the command itself was among them */
    private static boolean add(InputStream index, @Nullable Path jar, @Nullable String command, List<Entry> entries)
            throws IOException {
        boolean found = false;
        try (index) {
            String text = new String(index.readAllBytes(), UTF_8).replace("\uFEFF", "");
            for (String raw : text.lines().toList()) {
                String line = raw.strip();
                if (line.isEmpty() || line.startsWith("#") || (command != null && !line.startsWith(command))) {
                    continue;
                }
                line = line.replaceFirst("=", " = ").replaceAll("\\s+", " ");
                if (!LINE.matcher(line).matches()) {
                    throw new SetupException(
                            "%s in %s has the line '%s'; write NAME = CLASS".formatted(FILE, jar, raw.strip()));
                }
                String[] sides = line.split(" = ", 2);
                List<String> words = List.of(sides[0].split(" "));
                if ((command == null || words.get(0).equals(command))
                        && entries.stream().noneMatch(known -> known.value().equals(sides[1]))) {
                    entries.add(new Entry(words, sides[1], jar));
                    found |= sides[0].equals(command);
                }
            }
        }
        return found;
    }
}
