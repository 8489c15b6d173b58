package dev.croniq.crontab.draft;

import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.cli.Croniqfiles;
import dev.croniq.plugin.operations.Language;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The Croniqfile that an import is writing. It takes only what is valid. */
public final class Draft {
    public static final String USE_PLACEHOLDER = "looks like a password. To keep it out of the Croniqfile, the store"
            + " and the logs, set it with env { NAME {env.NAME} } or {file./path}";

    private static final int MOST_TEXT = 64 << 20;

    private final Croniqfiles language;
    private final Target target;
    private final Summary summary;
    private final StringBuilder text = new StringBuilder();
    private final Set<String> keys = new HashSet<>();
    private final Set<String> closingWords = new LinkedHashSet<>();
    private boolean holdsPassword;

    public Draft(Croniqfiles language, Target target, Summary summary) {
        this.language = language;
        this.target = target;
        this.summary = summary;
    }

    public Croniqfiles language() {
        return language;
    }

    public Target target() {
        return target;
    }

    public Summary summary() {
        return summary;
    }

    public int jobs() {
        return keys.size();
    }

    public void append(String more) {
        if (text.append(more).length() > MOST_TEXT) {
            throw new SetupException("the Croniqfile would pass its limit of 64 MiB; import fewer files at once");
        }
    }

    public void heading(String source) {
        append("\n" + Syntax.comment("From " + source) + "\n");
    }

    /** Two files may have one name, or one owner. */
    public String freeKey(String key) {
        String free = key;
        for (int copy = 2; keys.contains(free); copy++) {
            free = key + "-" + copy;
        }
        return free;
    }

    public Optional<String> firstError(String blocks) {
        return language.validate(blocks).stream().findFirst().map(Language.Remark::message);
    }

    /**
     * @return the warnings about a schedule line
     * @throws NotCarried if no job may have it
     */
    public List<String> checkSchedule(String line, String zone) {
        String job = "job a:b {\n%s\ntimezone %s\n}".formatted(line, Syntax.value(zone));
        firstError(job).ifPresent(fault -> {
            throw new NotCarried(fault);
        });
        return language.compile(job).warnings().stream()
                .map(Language.Remark::message)
                .toList();
    }

    public void add(String comments, JobBlock job) {
        add(comments, job, "");
    }

    /**
     * @param context the blocks that the job refers to, which the caller writes
     * @throws NotCarried if the job is not valid
     */
    public void add(String comments, JobBlock job, String context) {
        firstError(context + job.text()).ifPresent(fault -> {
            throw new NotCarried(fault);
        });
        keys.add(job.key());
        append(comments + job.text() + "\n");
    }

    /** @param lines stay as comments */
    public void notCarried(String place, String reason, String... lines) {
        summary.fail(place, reason);
        append(Syntax.comment("NOT CARRIED OVER: %s: %s".formatted(place, reason)));
        for (String line : lines) {
            append(Syntax.comment(line));
        }
        append("\n");
    }

    public void warnOfPassword(String place, String subject) {
        summary.warn(place, subject + " " + USE_PLACEHOLDER);
        closeToOthers();
    }

    public void closeToOthers() {
        holdsPassword = true;
    }

    public boolean holdsPassword() {
        return holdsPassword;
    }

    /** Says it once, after all the files. */
    public void sayAtEnd(String words) {
        closingWords.add(words);
    }

    /** The Croniqfile, laid out. */
    public String finish(boolean forHost) {
        String where = (forHost
                        ? " %s, in the zone %s"
                                .formatted(
                                        target.host() == null ? "for any host" : "for the host " + target.host(),
                                        target.timezone().getId())
                        : "")
                + (target.paused() ? ", paused" : "");
        summary.say("Imported %s%s.".formatted(Summary.count(keys.size(), "job"), where));
        closingWords.forEach(summary::say);
        if (summary.failures() > 0) {
            summary.say("NOT CARRIED OVER: %s, kept as comments.".formatted(Summary.count(summary.failures(), "line")));
        }
        return language.format(Syntax.comment("Imported by croniq migrate%s.".formatted(where)) + text);
    }
}
