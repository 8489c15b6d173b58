package dev.croniq.crontab.draft;

import dev.croniq.plugin.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A file to import. Bytes that are not UTF-8 stand in its text as U+FFFD, so that each reader can name their line. */
public record TextFile(String name, String text) {
    public static final String NOT_UTF8 = "it is not UTF-8; convert the file, for example with iconv -f latin1 -t utf8";

    private static final int MOST_BYTES = 16 << 20;
    private static final int MOST_IN_A_SMALL_FILE = 1 << 20;

    public static TextFile read(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            return read(path.toString(), in);
        } catch (IOException e) {
            throw unreadable(path.toString(), e);
        }
    }

    public static TextFile read(String name, InputStream in) {
        try {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new SetupException(
                        name + " is larger than the limit of 16 MiB for manifests, and 1 MiB for any other file");
            }
            String text = new String(bytes, StandardCharsets.UTF_8);
            if (text.indexOf('\0') >= 0) {
                throw new SetupException("%s is not UTF-8 text (UTF-16, perhaps); save it as UTF-8".formatted(name));
            }
            return new TextFile(name, text);
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    /** Sorted, and empty if there is no such folder. */
    public static List<Path> entries(Path folder) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException e) {
            throw unreadable(folder.toString(), e);
        }
    }

    public static SetupException unreadable(String name, IOException cause) {
        return new SetupException(
                cause instanceof NoSuchFileException
                        ? "there is no file " + name
                        : cause instanceof AccessDeniedException
                                ? "you may not read " + name
                                : "cannot read %s: %s".formatted(name, cause.getMessage()),
                cause);
    }

    public static boolean isGarbled(String text) {
        return text.indexOf('\uFFFD') >= 0;
    }

    /** @param kind what the file is taken for, such as "a crontab" */
    public TextFile small(String kind) {
        if (text.length() > MOST_IN_A_SMALL_FILE) {
            throw new SetupException("%s is larger than the limit of 1 MiB for %s".formatted(name, kind));
        }
        return this;
    }

    public List<String> lines() {
        return text.replaceFirst("^\uFEFF", "").replace("\r\r\n", "\n").lines().toList();
    }
}
