package dev.croniq.cli.shared;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.operations.Plan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A plan, for people. */
public final class PlanText {
    private static final int MOST_NAMED = 10;

    /** GitHub refuses a comment of more than 65,536 characters. */
    private static final int LONGEST_MARKDOWN = 60_000;

    private PlanText() {}

    public static String plain(Plan plan) {
        List<String> lines = details(plan);
        lines.add(summary(plan));
        return String.join("\n", lines);
    }

    /** All that users wrote stands in a fence that none of it can close. */
    public static String markdown(Plan plan) {
        StringBuilder body = new StringBuilder();
        List<String> lines = details(plan);
        for (int i = 0; i < lines.size(); i++) {
            if (body.length() + lines.get(i).length() > LONGEST_MARKDOWN) {
                body.append("… and %d more lines\n".formatted(lines.size() - i));
                break;
            }
            body.append(lines.get(i).replaceFirst("^~", "!")).append('\n');
        }
        int longestRun = Pattern.compile("`+")
                .matcher(body)
                .results()
                .mapToInt(run -> run.group().length())
                .max()
                .orElse(0);
        String fence = "`".repeat(Math.max(3, longestRun + 1));
        return "### Croniq: `%s`\n\n%s".formatted(plan.source(), summary(plan))
                + (lines.isEmpty() ? "" : "\n\n" + fence + "diff\n" + body + fence);
    }

    public static List<String> lines(List<Plan.Change> changes) {
        List<String> lines = new ArrayList<>();
        for (Plan.Change change : changes) {
            lines.add(head(change));
            for (Plan.Field field : change.fields()) {
                String to = requireNonNullElse(field.to(), "(unset)");
                String from =
                        change.action() == Plan.Action.ADD ? "" : requireNonNullElse(field.from(), "(unset)") + " -> ";
                lines.add("    " + field.name() + ": " + from + to);
            }
            Plan.Fires fires = change.nextFires();
            if (fires != null && change.action() != Plan.Action.ADD) {
                lines.add("    would have fired: " + times(fires.before()));
            }
            if (fires != null && change.action() != Plan.Action.REMOVE) {
                lines.add("    will fire:        " + times(fires.after()));
            }
            change.effects().forEach(effect -> lines.add("    note: " + effect.text()));
        }
        lines.replaceAll(Printable::line);
        return lines;
    }

    private static List<String> details(Plan plan) {
        List<String> lines = lines(plan.changes());
        for (Plan.Unserved unserved : plan.unserved()) {
            List<String> keys = unserved.jobKeys();
            String more = keys.size() > MOST_NAMED ? " and %d more".formatted(keys.size() - MOST_NAMED) : "";
            lines.add(Printable.line("warning: no runner could take %s%s: %s"
                    .formatted(
                            String.join(", ", keys.subList(0, Math.min(keys.size(), MOST_NAMED))),
                            more,
                            unserved.reason())));
        }
        plan.warnings().forEach(warning -> lines.add(Printable.line("warning: " + warning)));
        return lines;
    }

    private static String head(Plan.Change change) {
        String what = change.subject().name().toLowerCase(Locale.ROOT).replace('_', ' ') + " " + change.name();
        return switch (change.action()) {
            case ADD -> "+ " + what;
            case CHANGE -> "~ " + what;
            case RENAME -> "~ " + what + " (renamed from " + change.renamedFrom() + ")";
            case ADOPT -> "~ " + what + " (taken over from the API)";
            case REMOVE -> "- " + what + (change.subject() == Plan.Subject.JOB ? " (retired)" : "");
        };
    }

    private static String summary(Plan plan) {
        Map<Plan.Action, Long> counts = plan.changes().stream()
                .collect(Collectors.groupingBy(Plan.Change::action, TreeMap::new, Collectors.counting()));
        String changes = counts.entrySet().stream()
                .map(count -> count.getValue() + " to " + count.getKey().name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
        return "Plan %s: %s; %d job(s) afterwards."
                .formatted(plan.id(), changes.isEmpty() ? "no changes" : changes, plan.jobs());
    }

    private static String times(List<Instant> times) {
        return times.isEmpty()
                ? "at no planned time"
                : times.stream().map(Times::show).collect(Collectors.joining(", "));
    }
}
