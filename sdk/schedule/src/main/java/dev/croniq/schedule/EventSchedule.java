package dev.croniq.schedule;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a schedule without times waits for. */
public sealed interface EventSchedule {
    String description();

    /** {@code on host_boot} */
    record HostBoot() implements EventSchedule {
        @Override
        public String description() {
            return "when a matching runner's host boots";
        }
    }

    /** {@code fixed_delay 5m} */
    record FixedDelay(Duration length) implements EventSchedule {
        @Override
        public String description() {
            return English.duration(length.toSeconds()) + " after its last run ends";
        }
    }

    /** {@code after JOB… [on success|failure|always]} */
    record After(List<String> jobs, Condition on) implements EventSchedule {
        @Override
        public String description() {
            String ending = switch (on) {
                case SUCCESS -> "succeeded";
                case FAILURE -> "failed";
                case ALWAYS -> "ended";
            };
            return "after %s %s %s"
                    .formatted(String.join(" and ", jobs), jobs.size() == 1 ? "has" : "have each", ending);
        }
    }

    enum Condition {
        SUCCESS,
        FAILURE,
        ALWAYS;

        /** A cancel meets no condition: whoever stops a step means to stop the chain. */
        public boolean isMetBy(Execution.@Nullable State result) {
            return (result == Execution.State.COMPLETED && this != FAILURE)
                    || (result == Execution.State.FAILED && this != SUCCESS);
        }
    }

    /** Null for a schedule that has times, is switched off, or cannot be read. */
    static @Nullable EventSchedule of(ScheduleDefinition schedule) {
        try {
            return schedule.enabled() ? parse(Source.of(schedule.expression()).words()) : null;
        } catch (ScheduleException unreadable) {
            return null;
        }
    }

    /** A slot for each second within the schedule's bounds, closed where its window or calendar is. */
    static ScheduleDefinition gates(ScheduleDefinition schedule) {
        return schedule.with()
                .expression("1s")
                .ifClosed(ScheduleDefinition.IfClosed.SKIP)
                .spread(null)
                .daysBoth(false)
                .build();
    }

    /** The jobs that the schedule follows, if it is a step of a chain. */
    static List<String> jobsBefore(ScheduleDefinition schedule) {
        return of(schedule) instanceof After after ? after.jobs() : List.of();
    }

    /** Null if the words start as no cue does. */
    static @Nullable EventSchedule parse(List<String> words) {
        List<String> rest = words.stream().skip(1).toList();
        return switch (words.isEmpty() ? "" : words.get(0).toLowerCase(Locale.ROOT)) {
            case "on" -> hostBoot(rest);
            case "after" -> after(rest);
            case "fixed_delay" -> fixedDelay(String.join(" ", rest));
            default -> null;
        };
    }

    private static EventSchedule hostBoot(List<String> words) {
        if (!String.join(" ", words).equalsIgnoreCase("host_boot")) {
            throw ScheduleException.schedule(
                    "'on' takes only host_boot; to follow a job, write after JOB { on failure }");
        }
        return new HostBoot();
    }

    private static EventSchedule fixedDelay(String text) {
        Duration length = text.isEmpty() ? Duration.ZERO : Intervals.duration(text.toLowerCase(Locale.ROOT));
        if (length.isZero() || length.toMillis() % 1000 != 0) {
            throw ScheduleException.schedule(
                    "'fixed_delay' takes a whole number of seconds, at least 1; write, for example, fixed_delay 5m");
        }
        return new FixedDelay(length);
    }

    private static EventSchedule after(List<String> words) {
        int last = words.size() - 1;
        boolean conditional = last > 0 && words.get(last - 1).equalsIgnoreCase("on");
        List<String> jobs = (conditional ? words.subList(0, last - 1) : words)
                .stream().distinct().toList();
        if (jobs.isEmpty() || !jobs.stream().allMatch(key -> key.contains(":"))) {
            throw ScheduleException.schedule(
                    "'after' takes job keys; write, for example, after etl:extract { on success }");
        }
        Condition on = Arrays.stream(Condition.values())
                .filter(condition -> condition.name().equalsIgnoreCase(conditional ? words.get(last) : "success"))
                .findFirst()
                .orElseThrow(() -> ScheduleException.schedule("'on' takes success, failure or always"));
        return new After(jobs, on);
    }
}
