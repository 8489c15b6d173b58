package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.language.Position;
import dev.croniq.runner.common.Glob;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The file operations of the language, none of which reads without bound. */
public final class Disk {
    private Disk() {}

    /** @throws CroniqfileException if the file cannot be read or is too large */
    public static String readCroniqfile(Path file) {
        try {
            return read(file, Limits.BYTES);
        } catch (IOException e) {
            throw new Report().fatal(new Position(file.toString(), 0, 0), "cannot be read: " + reason(e), null);
        }
    }

    static String read(Path file, int limit) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(limit + 1);
            if (bytes.length > limit) {
                throw new IOException("larger than the limit of %s MiB".formatted(limit >> 20));
            }
            return new String(bytes, StandardCharsets.UTF_8);
        }
    }

    /** For a path that a Croniqfile names: a pipe or a device there could block a reload for ever. */
    static String readRegular(Path file, int limit) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new IOException("not a regular file");
        }
        return read(file, limit);
    }

    /**
     * The files that a pattern matches, sorted. As in a shell, a wildcard passes over hidden files, such as editors
     * leave.
     *
     * @param listed is told each folder that was listed
     */
    static List<Path> matching(Path pattern, Consumer<Path> listed) throws IOException {
        List<Path> found = List.of(requireNonNull(pattern.getRoot()));
        for (Path segment : pattern) {
            List<Path> next = new ArrayList<>();
            for (Path folder : found) {
                if (!isPattern(segment.toString())) {
                    next.add(folder.resolve(segment));
                } else if (Files.isDirectory(folder)) {
                    listed.accept(folder);
                    try (Stream<Path> entries = Files.list(folder)) {
                        entries.filter(entry -> matches(segment.toString(), entry))
                                .forEach(next::add);
                    }
                }
                if (next.size() > Limits.FILES) {
                    throw new IOException("more files than the limit of " + Limits.FILES);
                }
            }
            found = next;
        }
        return found.stream().filter(Files::isRegularFile).sorted().toList();
    }

    static boolean isPattern(String text) {
        return text.contains("*") || text.contains("?");
    }

    private static boolean matches(String pattern, Path entry) {
        String name = String.valueOf(entry.getFileName());
        return Glob.matches(pattern, name) && (!name.startsWith(".") || pattern.startsWith("."));
    }

    /** Why a file could not be read or written, in words. */
    public static String reason(Exception e) {
        if (e instanceof NoSuchFileException) {
            return "no such file";
        }
        return e instanceof AccessDeniedException ? "permission denied" : String.valueOf(e.getMessage());
    }
}
