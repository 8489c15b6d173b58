package dev.croniq.crontab;

import dev.croniq.crontab.Crontab.Format;
import dev.croniq.plugin.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A crontab, and what its place says about it.
 *
 * @param label names a system crontab in job keys
 * @param format null if the place does not tell
 * @param owner the user whose spool file it is
 */
record Input(
        Crontab crontab,
        @Nullable String label,
        @Nullable Format format,
        @Nullable String owner) {
    private static final int MOST_BYTES = 1 << 20;
    private static final Pattern SPOOL =
            Pattern.compile(".*/(spool/cron(/crontabs|/tabs)?|etc/crontabs|(at|cron)/tabs)");
    private static final Pattern LEFTOVER = Pattern.compile("[.#].*|.*~");
    private static final Pattern CRONTAB_SUFFIX = Pattern.compile("\\.cron(tab)?$");

    /** @param argument a file, a folder of them, or {@code -} */
    static List<Input> read(String argument, InputStream stdin, Summary summary) {
        try {
            if (argument.equals("-")) {
                return List.of(new Input(decode("stdin", stdin), null, null, null));
            }
            Path path = Path.of(argument);
            if (!Files.isDirectory(path)) {
                return List.of(file(path));
            }
            List<Input> inputs = new ArrayList<>();
            try (Stream<Path> entries = Files.list(path)) {
                for (Path entry : entries.sorted().toList()) {
                    if (Files.isRegularFile(entry) && cronReads(entry)) {
                        inputs.add(file(entry));
                    } else {
                        summary.warn(
                                entry.toString(),
                                "passed over, as Debian's cron passes over folders and names with a dot; if your cron"
                                        + " runs it, name it as an argument");
                    }
                }
            }
            return inputs;
        } catch (NoSuchFileException e) {
            throw new SetupException("there is no file " + e.getFile(), e);
        } catch (AccessDeniedException e) {
            throw new SetupException("you may not read " + e.getFile(), e);
        } catch (IOException e) {
            throw new SetupException("cannot read %s: %s".formatted(argument, e.getMessage()), e);
        }
    }

    private static Input file(Path path) throws IOException {
        Crontab crontab;
        try (InputStream in = Files.newInputStream(path)) {
            crontab = decode(path.toString(), in);
        }
        String name = String.valueOf(path.getFileName());
        String label = CRONTAB_SUFFIX.matcher(name).replaceFirst("");
        if (SPOOL.matcher(folder(path)).matches()) {
            return new Input(crontab, label, Format.USER, name);
        }
        boolean system = folder(path).endsWith("/cron.d") || (folder(path).endsWith("/etc") && name.equals("crontab"));
        return new Input(crontab, label, system ? Format.SYSTEM : null, null);
    }

    private static boolean cronReads(Path file) {
        String name = String.valueOf(file.getFileName());
        return !LEFTOVER.matcher(name).matches()
                && (!name.contains(".")
                        || SPOOL.matcher(folder(file)).matches()
                        || (CRONTAB_SUFFIX.matcher(name).find() && !folder(file).endsWith("/cron.d")));
    }

    private static String folder(Path file) {
        return String.valueOf(file.toAbsolutePath().normalize().getParent());
    }

    private static Crontab decode(String name, InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
            throw new SetupException("%s is larger than the limit of 1 MiB for a crontab".formatted(name));
        }
        String text = new String(bytes, StandardCharsets.UTF_8);
        if (text.indexOf('\0') >= 0) {
            throw new SetupException("%s is not UTF-8 text (UTF-16, perhaps); save it as UTF-8".formatted(name));
        }
        return Crontab.of(name, text);
    }
}
