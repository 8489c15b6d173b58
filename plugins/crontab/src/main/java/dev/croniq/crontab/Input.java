package dev.croniq.crontab;

import dev.croniq.crontab.Crontab.Format;
import dev.croniq.crontab.draft.TextFile;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A crontab, and what its place says about it.
 *
 * @param label names a system crontab in job keys
 * @param format null if the place does not tell
 * @param owner the user whose spool file it is
 */
record Input(
        TextFile file,
        @Nullable String label,
        @Nullable Format format,
        @Nullable String owner) {
    private static final Pattern SPOOL =
            Pattern.compile(".*/(spool/cron(/crontabs|/tabs)?|etc/crontabs|(at|cron)/tabs)");
    private static final Pattern LEFTOVER = Pattern.compile("[.#].*|.*~");
    private static final Pattern CRONTAB_SUFFIX = Pattern.compile("\\.cron(tab)?$");

    /** @param path null for standard input */
    static Input of(TextFile file, @Nullable Path path) {
        if (path == null) {
            return new Input(file, null, null, null);
        }
        String name = String.valueOf(path.getFileName());
        String label = CRONTAB_SUFFIX.matcher(name).replaceFirst("");
        if (SPOOL.matcher(folder(path)).matches()) {
            return new Input(file, label, Format.USER, name);
        }
        boolean system = folder(path).endsWith("/cron.d") || (folder(path).endsWith("/etc") && name.equals("crontab"));
        return new Input(file, label, system ? Format.SYSTEM : null, null);
    }

    static boolean liesInCronsFolder(Path file) {
        return SPOOL.matcher(folder(file)).matches() || folder(file).endsWith("/cron.d");
    }

    static boolean cronReads(Path file) {
        String name = String.valueOf(file.getFileName());
        return !LEFTOVER.matcher(name).matches()
                && (!name.contains(".")
                        || SPOOL.matcher(folder(file)).matches()
                        || (CRONTAB_SUFFIX.matcher(name).find() && !folder(file).endsWith("/cron.d")));
    }

    private static String folder(Path file) {
        return String.valueOf(file.toAbsolutePath().normalize().getParent());
    }
}
