package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Patch;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSetting;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.model.RateLimit;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks a change to a job, and gives the job that results. */
public final class JobEdits {
    private static final Job DEFAULT = Job.named("");

    private static final int MOST = 1_000_000_000;
    private static final int HIGHEST_EXIT_CODE = 255;

    private JobEdits() {}

    public static Job fresh(String key) {
        return Job.named(key("job_key", key));
    }

    public static String key(String field, String key) {
        check(field, field + ": ", () -> JobKeys.check(key));
        return key;
    }

    /** Leaves out what an answer shows besides the settings, so that it can be sent back. */
    public static Jobs.Save settingsAmong(String key, Map<String, @Nullable Object> fields, boolean paused) {
        if (!paused && Boolean.FALSE.equals(fields.get("is_active"))) {
            throw OperationException.invalidValue("is_active", "is set by POST /v1/jobs/{job_key}/deactivate");
        }
        Map<String, @Nullable Object> settings = new HashMap<>(fields);
        settings.keySet().removeAll(Requests.fields(Jobs.JobView.class));
        return new Jobs.Save(key, settings);
    }

    public static Job apply(Caller caller, Job old, Jobs.Save edit) {
        edit.settings().forEach(JobEdits::requireKnown);
        Job job = old;
        for (JobSetting setting : JobSettings.ALL) {
            Patch<Object> patch = patch(setting, edit.settings());
            if (patch != null) {
                Object given = patch.value();
                job = given == null ? setting.reset(job) : setting.set(job, read(setting, given, old));
                if (setting.about().fileOnly() && !Objects.equals(setting.of(job), setting.of(old))) {
                    throw OperationException.invalidValue(setting.name(), "can only be set in a Croniqfile");
                }
            }
        }
        if (!Collections.disjoint(job.routing().require(), job.routing().exclude())) {
            throw OperationException.invalidValue("routing", "both requires and excludes a capability");
        }
        if (job.external() != null && job.external().grace().toSeconds() < 1) {
            throw OperationException.invalidValue("external_grace", "must be a second or more");
        }
        requireNoNewConflict(old, job);
        boolean hasCommand = old.command() != null || job.command() != null;
        return hasCommand && !whatRuns(job).equals(whatRuns(old)) ? caller.confine(old, job) : job;
    }

    /** One that an earlier release let through must not keep its job from being registered or mended. */
    public static void requireNoNewConflict(Job old, Job job) {
        for (Conflicts.Conflict conflict : Conflicts.in(job)) {
            if (!Conflicts.in(old).contains(conflict)) {
                String field = conflict.part().field();
                throw OperationException.invalid(
                        "invalid_value", field, conflict.problem().formatted(field) + "; " + conflict.advice());
            }
        }
    }

    private static void requireKnown(String name, @Nullable Object value) {
        if (JobSettings.ALL.stream()
                .anyMatch(setting -> !name.isEmpty() && setting.group().equals(name))) {
            if (value instanceof Map<?, ?> group) {
                group.forEach((field, part) -> requireKnown(name + "." + field, part));
            }
        } else if (value != null && !JobSettings.names().contains(name)) {
            throw Requests.unknown(name, JobSettings.names());
        }
    }

    /** A command reads the metadata, and the routing picks the machine that it runs on. */
    private static Job whatRuns(Job job) {
        return DEFAULT.with()
                .command(job.command())
                .metadata(job.metadata())
                .routing(job.routing())
                .build();
    }

    /** Null if the request leaves the setting alone. One of a group may be named in full, or stand in its object. */
    private static @Nullable Patch<Object> patch(JobSetting setting, Map<String, @Nullable Object> given) {
        if (given.containsKey(setting.name())) {
            return new Patch<>(given.get(setting.name()));
        }
        if (setting.group().isEmpty() || !given.containsKey(setting.group())) {
            return null;
        }
        Object group = given.get(setting.group());
        if (group == null) {
            return new Patch<>(null);
        }
        if (!(group instanceof Map<?, ?> fields)) {
            throw OperationException.invalid("invalid_type", setting.group(), setting.group() + " must be an object");
        }
        return fields.get(setting.field()) == null ? null : new Patch<>(fields.get(setting.field()));
    }

    private static String spelt(String name, Supplier<String> spelling) {
        try {
            return spelling.get();
        } catch (IllegalArgumentException e) {
            throw OperationException.invalidValue(name, "is wrong: " + e.getMessage());
        }
    }

    private static @Nullable Object read(JobSetting setting, Object given, Job old) {
        String name = setting.name();
        Object value =
                Requests.field(name, given, setting.kind() == JobSetting.Kind.DURATION ? String.class : setting.type());
        return switch (setting.kind()) {
            case FLAG, CHOICE -> value;
            case TEXT -> text(name, (String) value);
            // The name invites 0 for "no retries", and the first attempt always runs.
            case COUNT ->
                Math.max(1, Checks.within(name, (Integer) value, 1, name.equals("max_retries") ? 0 : 1, MOST));
            case FRACTION -> fraction(name, (Double) value);
            case DURATION -> duration(setting, (String) value);
            case SIZE -> spelt(name, () -> JobSetting.size((String) value));
            case RATE -> spelt(name, () -> RateLimit.parse((String) value).toString());
            case LIST ->
                Checks.names(
                                name,
                                ((List<?>) value)
                                        .stream().map(String.class::cast).toList())
                        .stream()
                        .distinct()
                        .toList();
            case PAIRS -> pairs(name, Json.MAPPER.convertValue(value, new TypeReference<Map<String, String>>() {}));
            case COMMAND -> value.equals(old.command()) ? value : checked((Command) value);
        };
    }

    private static Map<String, String> pairs(String name, Map<String, String> pairs) {
        pairs.keySet().stream().filter(key -> key.startsWith("__")).findFirst().ifPresent(key -> {
            throw OperationException.invalidValue(
                    name, "has the key '%s', and those that start with '__' are reserved".formatted(key));
        });
        return Checks.metadata(pairs);
    }

    private static @Nullable String text(String name, String text) {
        if (name.equals("runbook")) {
            if (text.isBlank()) {
                return null;
            }
            check(name, "runbook: ", () -> HttpParts.checkLink(text));
        }
        if (name.equals("assigned_runner_id")) {
            return text.isEmpty() ? null : Checks.name(name, text);
        }
        return Checks.text(name, text);
    }

    private static Duration duration(JobSetting setting, String text) {
        if (!setting.takesNone() && text.equalsIgnoreCase("none")) {
            throw OperationException.invalid("invalid_duration", setting.name(), setting.name() + " cannot be none");
        }
        return Checks.duration(setting.name(), text);
    }

    private static double fraction(String name, double value) {
        if (value < 0 || value > 1) {
            throw OperationException.invalidValue(name, "must be from 0 to 1");
        }
        return value;
    }

    private static Command checked(Command command) {
        Checks.small("command", Map.of("", Json.write(command)));
        Json.MAPPER.valueToTree(command).fieldNames().forEachRemaining(field -> {
            if (!goesWith(command.kind(), field)) {
                throw OperationException.invalidValue(
                        "command." + field, "does not go with the kind " + Json.write(command.kind()));
            }
        });
        return command.kind() == Command.Kind.HTTP ? checkedCall(command) : checkedProcess(command);
    }

    private static boolean goesWith(Command.Kind kind, String field) {
        return switch (field) {
            case "kind" -> true;
            case "command", "shell" -> kind == Command.Kind.SHELL;
            case "argv" -> kind == Command.Kind.EXEC;
            case "url", "method", "headers", "body", "expect_status" -> kind == Command.Kind.HTTP;
            default -> kind != Command.Kind.HTTP;
        };
    }

    private static Command checkedCall(Command call) {
        check("command", "command: ", () -> {
            HttpParts.checkUrl(requireNonNullElse(call.url(), ""));
            requireNonNullElse(call.headers(), Map.<String, String>of()).forEach(HttpParts::checkHeader);
        });
        if (call.method() != null && !HttpParts.METHODS.contains(call.method())) {
            throw OperationException.invalidValue("command.method", "must be one of " + HttpParts.METHODS);
        }
        requireNonNullElse(call.expectStatus(), List.<Integer>of())
                .forEach(status -> Checks.within(
                        "command.expect_status", status, 0, HttpParts.LOWEST_STATUS, HttpParts.HIGHEST_STATUS));
        return call;
    }

    private static Command checkedProcess(Command command) {
        boolean hasLine = command.command() != null && !command.command().isBlank();
        boolean hasArguments = command.argv() != null && !command.argv().isEmpty();
        if (hasLine == hasArguments || hasLine != (command.kind() == Command.Kind.SHELL)) {
            throw OperationException.invalidValue(
                    "command", "needs the kind shell and a command, exec and an argv, or http and a url");
        }
        if (command.env() != null
                && command.env().keySet().stream().anyMatch(name -> name.isEmpty() || name.contains("="))) {
            throw OperationException.invalidValue("command.env", "has a name that is empty or holds '='");
        }
        if (command.successCodes() != null) {
            command.successCodes()
                    .forEach(code -> Checks.within("command.success_codes", code, 0, 0, HIGHEST_EXIT_CODE));
        }
        checkPart("env_file", command.envFile(), ProcessParts::envFile);
        checkPart("nice", command.nice(), ProcessParts::nice);
        checkPart("umask", command.umask(), ProcessParts::umask);
        checkPart("memory_limit", command.memoryLimit(), ProcessParts::memoryLimit);
        return command;
    }

    private static void checkPart(String name, @Nullable Object value, Consumer<String> rule) {
        if (value != null) {
            check("command." + name, "command.", () -> rule.accept(value.toString()));
        }
    }

    /** Applies a rule that the Croniqfile has too, whose complaint becomes a refusal of the field. */
    private static void check(String field, String prefix, Runnable rule) {
        try {
            rule.run();
        } catch (IllegalArgumentException e) {
            throw OperationException.invalid("invalid_value", field, prefix + e.getMessage());
        }
    }
}
