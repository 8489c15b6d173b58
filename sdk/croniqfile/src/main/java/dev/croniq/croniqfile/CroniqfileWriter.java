package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSetting;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.runner.common.Durations;
import dev.croniq.schedule.Calendar;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetables;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes definitions as the Croniqfile that compiles to them. An instance writes one text. */
public final class CroniqfileWriter {

    private static final Pattern BARE = Pattern.compile("[A-Za-z0-9:/*?._+@-]+");
    private static final Pattern CRON = Pattern.compile("(?is)cron\\s+\"?(.*?)\"?");

    private final Set<String> masked;
    private final Originals originals;
    private final Set<String> variables = new HashSet<>();
    private final List<String> notes = new ArrayList<>();
    private String jobKey = "";

    /** @param notes what the text could not carry */
    public record Written(String text, List<String> notes) {}

    /** Knows the placeholders that masked values came from. */
    @FunctionalInterface
    public interface Originals {
        /** @param part picks the value from the job's command */
        Optional<String> of(String jobKey, Part part);
    }

    /** One text of a command. */
    @FunctionalInterface
    public interface Part {
        @Nullable
        String of(Command command);
    }

    private CroniqfileWriter(Set<String> masked, Originals originals) {
        this.masked = masked;
        this.originals = originals;
    }

    /** @param masked the values that are shown with a mask; each becomes a placeholder, so that no mask is applied */
    public static Written write(Definitions all, Set<String> masked, Originals originals) {
        CroniqfileWriter writer = new CroniqfileWriter(masked, originals);
        Map<String, List<ScheduleDefinition>> schedules =
                all.schedules().stream().collect(Collectors.groupingBy(ScheduleDefinition::jobKey));
        List<String> blocks = new ArrayList<>();
        all.calendars().forEach(calendar -> blocks.add(calendar(calendar)));
        all.groups()
                .forEach((name, limit) ->
                        blocks.add(block("concurrency_group " + word(name), List.of("max_concurrent " + limit))));
        all.jobs().forEach(job -> blocks.add(writer.job(job, schedules.getOrDefault(job.key(), List.of()))));
        return new Written(blocks.isEmpty() ? "" : String.join("\n\n", blocks) + "\n", List.copyOf(writer.notes));
    }

    /** With every value as it is. */
    public static String write(Definitions all) {
        return write(all, Set.of(), (key, part) -> Optional.empty()).text();
    }

    private static String calendar(CalendarDefinition calendar) {
        List<String> lines = new ArrayList<>();
        add(lines, "timezone", calendar.timezone());
        Calendar.statements(calendar.rules())
                .forEach(rule -> lines.add(Calendar.eventRule(rule).orElseGet(() -> words(rule))));
        return block("calendar " + word(calendar.name()), lines);
    }

    private String job(Job job, List<ScheduleDefinition> schedules) {
        jobKey = job.key();
        List<String> lines = new ArrayList<>();
        for (ScheduleDefinition schedule : schedules) {
            if (schedule.expression().equals(ScheduleDefinition.CUSTOM)) {
                note("its schedule is code of an application, and is left out");
            } else if (schedule.enabled()) {
                lines.add(schedule(schedule));
            } else {
                note("a schedule that is switched off is written as a comment");
                lines.add("# " + schedule(schedule));
            }
        }
        if (lines.stream().allMatch(line -> line.startsWith("#"))) {
            lines.add(ScheduleDefinition.DISABLED);
        }
        settings(job, lines);
        Optional.ofNullable(job.command()).map(this::command).ifPresent(lines::add);
        return block("job " + word(job.key()), lines);
    }

    private static String schedule(ScheduleDefinition schedule) {
        List<String> options = new ArrayList<>();
        add(options, "timezone", schedule.timezone());
        add(options, "calendar", schedule.calendar());
        add(options, "if_closed", schedule.ifClosed() == ScheduleDefinition.IfClosed.SKIP ? null : schedule.ifClosed());
        add(options, "window", schedule.window());
        add(options, "not_before", schedule.notBefore());
        add(options, "not_after", schedule.notAfter());
        add(options, "days", schedule.daysBoth() ? "both" : null);
        add(options, "spread", schedule.spread());
        return expression(schedule.expression().strip()) + (options.isEmpty() ? "" : inline("", options));
    }

    /** The API also takes a bare duration or cron expression, which a file does not. */
    public static String expression(String text) {
        Matcher cron = CRON.matcher(text);
        if (cron.matches()) {
            return "cron " + quoted(cron.group(1));
        }
        Optional<Map.Entry<String, String>> foreign = keywordAndText(text);
        if (foreign.isPresent()) {
            return foreign.get().getKey() + " " + quoted(foreign.get().getValue());
        }
        if (ScheduleLine.FIRST_WORDS.contains(text.split("\\s", 2)[0].toLowerCase(Locale.ROOT))) {
            return words(text);
        }
        try {
            Durations.parse(text);
            return "every " + words(text);
        } catch (IllegalArgumentException noDuration) {
            return "cron " + quoted(text);
        }
    }

    private static Optional<Map.Entry<String, String>> keywordAndText(String expression) {
        try {
            return Timetables.keywordAndText(expression);
        } catch (ScheduleException faulty) {
            // A stored schedule that no longer reads must not stop an export. The file's check will name it.
            return Optional.empty();
        }
    }

    /** Those that differ from their defaults. It follows the declarations, so a new setting needs no code here. */
    private void settings(Job job, List<String> lines) {
        Job usual = JobSettings.withCommand(Job.named(job.key()), job.command());
        Map<String, List<String>> parts = new LinkedHashMap<>();
        for (JobSetting setting : JobSettings.ALL) {
            Object value = setting.of(job);
            if (value == null || value.equals(setting.of(usual))) {
                continue;
            }
            List<String> at = setting.storedAt();
            List<String> into = at.size() == 1 ? lines : parts.computeIfAbsent(at.get(0), part -> new ArrayList<>());
            String name = at.size() == 1 ? setting.name() : at.get(1);
            switch (name) {
                case "coalesce" -> into.add(value == Job.Coalesce.TRIGGERS ? "coalesce" : "coalesce schedule");
                case "starts_paused" -> into.add("paused");
                case "runner_id" -> add(into, "id", value);
                case "require", "prefer", "exclude" -> ((List<?>) value).forEach(one -> add(into, name, one));
                case "metadata" -> into.add(pairs(name, job.metadata(), entry -> command -> null));
                // Both are always written with the block, since any retry line changes a command's attempts.
                case "strategy", "max_attempts" -> {}
                default -> add(into, name, value);
            }
        }
        parts.forEach((part, inside) -> {
            if (part.equals("retry")) {
                inside.add(0, "max_attempts " + job.retry().maxAttempts());
                lines.add(inline("retry " + text(job.retry().strategy()), inside));
            } else {
                lines.add(inline(part.equals("routing") ? "runner" : part, inside));
            }
        });
    }

    private String command(Command command) {
        List<String> lines = new ArrayList<>();
        addHidden(lines, "command", command, Command::command);
        List<String> argv = requireNonNullElse(command.argv(), List.of());
        if (!argv.isEmpty()) {
            lines.add(IntStream.range(0, argv.size())
                    .mapToObj(at -> value(
                            "arg",
                            argv.get(at),
                            real -> requireNonNull(real.argv()).get(at)))
                    .collect(Collectors.joining(" ", "args ", "")));
        }
        addHidden(lines, "url", command, Command::url);
        add(lines, "method", command.method());
        new TreeMap<>(requireNonNullElse(command.headers(), Map.<String, String>of()))
                .forEach((name, text) -> lines.add(header(name, text)));
        addHidden(lines, "body", command, Command::body);
        add(lines, "expect_status", command.expectStatus());
        add(lines, "shell", command.shell());
        add(lines, "workdir", command.workdir());
        add(lines, "user", command.user());
        add(lines, "env_file", command.envFile());
        add(lines, "nice", command.nice());
        add(lines, "umask", command.umask());
        add(lines, "memory_limit", command.memoryLimit());
        add(lines, "success_codes", command.successCodes());
        addHidden(lines, "stdin", command, Command::stdin);
        if (command.env() != null && !command.env().isEmpty()) {
            lines.add(pairs(
                    "env",
                    command.env(),
                    name -> real -> requireNonNull(real.env()).get(name)));
        }
        return block("runner " + text(command.kind()), lines);
    }

    /** Its values are joined by spaces, so in {@code Bearer ***} the secret is a value of its own. */
    private String header(String name, String text) {
        boolean endsHidden = masked.contains(text) && text.matches("[^*]+ \\*{3}");
        int start = endsHidden ? text.length() - Secrets.MASK.length() : 0;
        Part part =
                real -> requireNonNull(requireNonNull(real.headers()).get(name)).substring(start);
        String shown = endsHidden
                ? word(text.substring(0, start - 1)) + " " + placeholder(name, Secrets.MASK, part)
                : value(name, text, part);
        return "header " + word(name) + " " + shown;
    }

    private String pairs(String head, Map<String, String> entries, Function<String, Part> parts) {
        List<String> lines = new ArrayList<>();
        new TreeMap<>(entries)
                .forEach((name, text) -> lines.add(word(name) + " " + value(name, text, parts.apply(name))));
        return block(head, lines);
    }

    private void addHidden(List<String> lines, String name, Command command, Part part) {
        String text = part.of(command);
        if (text != null) {
            lines.add(name + " " + value(name, text, part));
        }
    }

    private String value(String name, String text, Part part) {
        return masked.contains(text) ? placeholder(name, text, part) : word(text);
    }

    private String placeholder(String name, String text, Part part) {
        Optional<String> original = originals.of(jobKey, part);
        if (original.isPresent()) {
            return original.get();
        }
        String stem = (jobKey + "_" + name).replaceAll("\\W", "_").toUpperCase(Locale.ROOT);
        String variable = stem;
        for (int n = 2; !variables.add(variable); n++) {
            variable = stem + "_" + n;
        }
        note("%s is hidden from you, so {env.%s} stands for %s"
                .formatted(name, variable, text.equals(Secrets.MASK) ? "it" : quoted(text)));
        return "{env." + variable + "}";
    }

    private void note(String text) {
        notes.add(jobKey + ": " + text);
    }

    private static void add(List<String> lines, String name, @Nullable Object value) {
        if (Boolean.TRUE.equals(value)) {
            lines.add(name);
        } else if (value != null && !value.equals(List.of())) {
            lines.add(name + " " + text(value));
        }
    }

    private static String text(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(CroniqfileWriter::text).collect(Collectors.joining(" "));
        } else if (value instanceof Duration duration) {
            return duration.isZero() ? "0" : Durations.format(duration);
        } else if (value instanceof Double share) {
            return BigDecimal.valueOf(share)
                    .setScale(17, java.math.RoundingMode.HALF_UP)
                    .stripTrailingZeros()
                    .toPlainString();
        }
        return value instanceof Enum<?> choice ? choice.name().toLowerCase(Locale.ROOT) : word(value.toString());
    }

    private static String words(String phrase) {
        return Arrays.stream(phrase.replace("\"", "").strip().split("\\s+"))
                .map(CroniqfileWriter::word)
                .collect(Collectors.joining(" "));
    }

    private static String word(String text) {
        return BARE.matcher(text).matches() ? text : quoted(text);
    }

    private static String quoted(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\t", "\\t")
                + '"';
    }

    private static String inline(String head, List<String> lines) {
        return head + " { " + String.join("; ", lines) + " }";
    }

    private static String block(String head, List<String> lines) {
        return lines.isEmpty()
                ? head + " {}"
                : head + " {\n" + String.join("\n", lines).indent(2) + "}";
    }
}
