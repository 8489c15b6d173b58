package dev.croniq.crontab.kubernetes;

import dev.croniq.crontab.draft.Draft;
import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.crontab.draft.Summary;
import dev.croniq.crontab.draft.TextFile;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.model.LikelySecrets;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the CronJobs in manifests, and accounts for each other object. */
public final class CronJobImport {
    private static final Pattern START = Pattern.compile(
            "(?m)\\A[\\s\\uFEFF]*+(?:\\[\\s*+)?\\{\\s*+\"|^[ \\uFEFF-]*+(?:apiVersion|kind):[ \\t]++\\S");

    public enum Mode {
        /** The cluster goes on running them, and they report to external jobs. */
        WATCH,
        /** A runner runs each container's command. */
        RUN
    }

    /** What the user said; null if nothing. */
    public record Flags(
            Mode mode,
            boolean hostGiven,
            @Nullable ZoneId zone,
            @Nullable String user) {}

    private final Draft draft;
    private final Flags flags;
    private int jobs;
    private int others;
    private int refused;

    public CronJobImport(Draft draft, Flags flags) {
        this.draft = draft;
        this.flags = flags;
    }

    public static boolean takes(Path file) {
        return String.valueOf(file.getFileName()).matches("(?i)[^.].*\\.(?:ya?ml|json)");
    }

    public static boolean recognises(TextFile file) {
        return START.matcher(file.text()).find();
    }

    /** How many jobs it has written. */
    public int jobs() {
        return jobs;
    }

    public void add(TextFile file) {
        String name = file.name();
        List<String> lines = file.lines();
        draft.summary()
                .say("%s: Kubernetes manifests, whose CronJobs are %s"
                        .formatted(name, flags.mode() == Mode.WATCH ? "watched" : "run by a runner"));
        draft.heading(name);
        int jobsBefore = jobs;
        others = 0;
        refused = 0;
        try {
            Manifests.read(lines, document -> addDocument(name, document));
        } catch (Field.Fault syntax) {
            refuse(
                    name,
                    syntax.line,
                    syntax.getMessage() + ". Nothing is imported from this document or those after it");
        }
        draft.summary()
                .say("  %s: %s, %s, %d not carried over"
                        .formatted(
                                Summary.count(lines.size(), "line"),
                                Summary.count(jobs - jobsBefore, "job"),
                                Summary.count(others, "other object"),
                                refused));
        if (jobs == jobsBefore && refused == 0) {
            draft.summary().warn(name, "it holds no CronJob");
        }
    }

    private void addDocument(String file, Field document) {
        try {
            String kind = document.isMap() ? document.get("kind").text() : "";
            if (document.isList()
                    || (kind.endsWith("List") && document.get("items").isList())) {
                // The API leaves the kind out of the items of a CronJobList.
                (document.isList() ? document : document.get("items"))
                        .items()
                        .forEach(item -> addObject(file, item, kind.replaceFirst("List$", "")));
            } else if (document.isSet()) {
                addObject(file, document, "");
            }
        } catch (Field.Fault fault) {
            refuse(file, fault.line, String.valueOf(fault.getMessage()));
        }
    }

    private void addObject(String file, Field object, String usualKind) {
        try {
            String kind = object.isMap() && object.get("kind").isSet()
                    ? object.get("kind").text()
                    : usualKind;
            if (kind.strip().equalsIgnoreCase("CronJob")) {
                new CronJobSpec(draft, flags, file, object).write();
                jobs++;
            } else if (kind.endsWith("List") && object.get("items").isList()) {
                throw object.fault("is a list within a list; put its items in the outer one");
            } else if (kind.isEmpty()
                    && object.isMap()
                    && object.unread().stream().anyMatch(CronJobImport::isOfAnObject)) {
                object.require("kind");
            } else if (!kind.isEmpty() && hasJobTemplate(object)) {
                throw object.get("kind").fault("is not CronJob, though the object has a schedule and a jobTemplate");
            } else {
                others++;
                draft.summary()
                        .say("  line %d: passed over, as %s"
                                .formatted(
                                        object.line,
                                        kind.isEmpty() ? "it has no kind" : "its kind is " + Texts.cut(kind, 100)));
            }
        } catch (Field.Fault fault) {
            refuse(
                    file,
                    fault.line,
                    "%s. The object at line %d gets no job".formatted(fault.getMessage(), object.line));
        } catch (NotCarried fault) {
            refuse(file, object.line, fault.reason());
        }
    }

    private static boolean hasJobTemplate(Field object) {
        if (!object.isMap() || !object.get("spec").isMap()) {
            return false;
        }
        Field spec = object.get("spec");
        return spec.get("schedule").isSet() && spec.get("jobTemplate").isSet();
    }

    private static boolean isOfAnObject(Field member) {
        return member.name.matches("(?i)apiVersion|kind|spec");
    }

    private void refuse(String file, int line, String reason) {
        refused++;
        draft.notCarried(file + ":" + line, LikelySecrets.mask(reason));
    }
}
