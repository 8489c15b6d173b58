package dev.croniq.crontab;

import dev.croniq.crontab.draft.Draft;
import dev.croniq.crontab.draft.TextFile;
import dev.croniq.crontab.kubernetes.CronJobImport;
import dev.croniq.crontab.systemd.TimerImport;
import dev.croniq.plugin.SetupException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hands each file to the import of its kind, which its name tells, or else its text. */
final class Migration {
    private final Draft draft;
    private final Mails mails;
    private final CrontabImport crontabs;
    private final AnacronImport anacrontabs;
    private final TimerImport timers;
    private final CronJobImport manifests;
    private final Set<Path> seen = new HashSet<>();

    Migration(Draft draft, CrontabImport.Flags flags, TimerImport timers, CronJobImport manifests) {
        this.draft = draft;
        this.mails = new Mails(draft);
        this.crontabs = new CrontabImport(draft, mails, flags);
        this.anacrontabs = new AnacronImport(draft, mails, flags.userGiven());
        this.timers = timers;
        this.manifests = manifests;
    }

    /** @param arguments each a file, a folder of them, or {@code -} */
    void add(List<String> arguments, InputStream stdin) {
        List<Path> paths = arguments.stream().map(Path::of).toList();
        timers.searchBeside(paths);
        for (Path path : paths) {
            if (path.toString().equals("-")) {
                if (isNew(path)) {
                    add(TextFile.read("stdin", stdin), null);
                }
            } else if (Files.isDirectory(path)) {
                addFolder(path);
            } else if (TimerImport.takes(path) && !Input.liesInCronsFolder(path)) {
                timers.addFile(path);
            } else if (isNew(path)) {
                add(TextFile.read(path), path);
            }
        }
    }

    String finish() {
        timers.finish();
        mails.finish();
        return draft.finish(draft.jobs() == 0 || manifests.jobs() < draft.jobs());
    }

    private void addFolder(Path folder) {
        List<Path> entries = TextFile.entries(folder);
        boolean ofCron = entries.stream().anyMatch(Input::liesInCronsFolder);
        if (!ofCron && timers.addFolder(folder)) {
            return;
        }
        for (Path entry : entries) {
            boolean read = Input.cronReads(entry) || (!ofCron && CronJobImport.takes(entry));
            if (read && Files.isRegularFile(entry)) {
                if (isNew(entry)) {
                    add(TextFile.read(entry), entry);
                }
            } else if (ofCron || !TimerImport.takes(entry)) {
                draft.summary()
                        .warn(
                                entry.toString(),
                                "passed over, as Debian's cron passes over folders and names with a dot; if your cron"
                                        + " runs it, name it as an argument");
            }
        }
    }

    private void add(TextFile file, @Nullable Path path) {
        Input input = Input.of(file, path);
        if (input.format() != null) {
            crontabs.add(input);
        } else if ((path != null && CronJobImport.takes(path)) || CronJobImport.recognises(file)) {
            manifests.add(file);
        } else if (TimerImport.recognises(file)) {
            throw new SetupException(file.name()
                    + " holds a systemd unit, which needs its own name to find its pair and its drop-ins; name the"
                    + " .timer file, or its folder");
        } else if (AnacronImport.recognises(file)) {
            anacrontabs.add(file.small("an anacrontab"), path);
        } else {
            crontabs.add(input);
        }
    }

    /** A file that is named beside its folder must not run twice. */
    private boolean isNew(Path file) {
        return seen.add(file.toAbsolutePath().normalize());
    }
}
