package dev.croniq.operations.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.croniqfile.HttpParts;
import dev.croniq.croniqfile.JobKeys;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.DeadLetterPolicy;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.RetryPolicy;
import dev.croniq.plugin.model.Routing;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Patch;
import dev.croniq.plugin.operations.Scope;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks a change to a job, and gives the job that results. */
final class JobEdits {
    private static final Job DEFAULT = Job.named("");
    private static final int MOST = 1_000_000_000;
    private static final int HIGHEST_EXIT_CODE = 255;

    private JobEdits() {}

    static Job fresh(String key) {
        try {
            return Job.named(JobKeys.check(key));
        } catch (IllegalArgumentException e) {
            throw OperationException.invalid("invalid_value", "job_key", "job_key: " + e.getMessage());
        }
    }

    static Job apply(Caller caller, Job old, Jobs.Save edit) {
        Job job = old.with()
                .description(optional(edit.description(), old.description(), text -> Checks.text("description", text)))
                .metadata(value(edit.metadata(), old.metadata(), Map.of(), Checks::metadata))
                .tags(value(edit.tags(), old.tags(), List.of(), tags -> names("tags", tags)))
                .timeout(value(
                        edit.timeout(), old.timeout(), DEFAULT.timeout(), text -> Checks.duration("timeout", text)))
                .overlap(value(edit.overlap(), old.overlap(), DEFAULT.overlap(), given -> given))
                .priority(value(edit.priority(), old.priority(), DEFAULT.priority(), given -> given))
                .catchUp(value(edit.catchUp(), old.catchUp(), DEFAULT.catchUp(), given -> given))
                .coalesce(value(edit.coalesce(), old.coalesce(), DEFAULT.coalesce(), given -> given))
                .mode(value(edit.executionMode(), old.mode(), DEFAULT.mode(), given -> given))
                .maxConcurrent(value(edit.maxConcurrent(), old.maxConcurrent(), 0, count("max_concurrent", 1)))
                .keepLast(value(edit.keepLast(), old.keepLast(), 0, count("keep_last", 1)))
                .maxQueueDepth(value(
                        edit.maxQueueDepth(),
                        old.maxQueueDepth(),
                        DEFAULT.maxQueueDepth(),
                        count("max_queue_depth", 1)))
                .queueTtl(optional(edit.queueTtl(), old.queueTtl(), text -> limit("queue_ttl", text)))
                .retry(retry(old.retry(), edit))
                .routing(routing(old.routing(), edit))
                .deadLetter(deadLetter(old.deadLetter(), edit))
                .command(optional(
                        edit.command(), old.command(), given -> given.equals(old.command()) ? given : checked(given)))
                .external(optional(edit.externalGrace(), old.external(), JobEdits::external))
                .build();
        if (job.external() != null
                && (job.command() != null || !job.routing().equals(Routing.ANY) || job.mode() == Job.Mode.EPHEMERAL)) {
            throw OperationException.invalid(
                    "invalid_value",
                    "external_grace",
                    "an external job has no command and no routing, and is not ephemeral");
        }
        boolean hasCommand = old.command() != null || job.command() != null;
        if (hasCommand && !whatRuns(job).equals(whatRuns(old)) && !caller.has(Scope.ADMIN)) {
            throw OperationException.forbidden(
                    "%s lacks the scope admin, which it takes to set a command, or the metadata or routing of a job that has one"
                            .formatted(caller.name()));
        }
        return job;
    }

    /** A command reads the metadata, and the routing picks the machine that it runs on. */
    private static Job whatRuns(Job job) {
        return DEFAULT.with()
                .command(job.command())
                .metadata(job.metadata())
                .routing(job.routing())
                .build();
    }

    private static RetryPolicy retry(RetryPolicy old, Jobs.Save edit) {
        RetryPolicy delays = value(
                edit.retry(),
                old,
                RetryPolicy.DEFAULT,
                given -> old.with()
                        .strategy(requireNonNullElse(given.strategy(), old.strategy()))
                        .base(requireNonNullElse(given.base(), old.base()))
                        .cap(requireNonNullElse(given.cap(), old.cap()))
                        .step(requireNonNullElse(given.step(), old.step()))
                        .delay(requireNonNullElse(given.delay(), old.delay()))
                        .jitter(requireNonNullElse(given.jitter(), old.jitter()))
                        .build());
        if (delays.jitter() < 0 || delays.jitter() > 1) {
            throw OperationException.invalidValue("retry.jitter", "must be from 0 to 1");
        }
        int attempts =
                value(edit.maxRetries(), old.maxAttempts(), RetryPolicy.DEFAULT.maxAttempts(), count("max_retries", 0));
        // The name invites 0 for "no retries", and the first attempt always runs.
        return delays.withMaxAttempts(Math.max(1, attempts));
    }

    private static Routing routing(Routing old, Jobs.Save edit) {
        Routing routing = value(
                edit.routing(),
                old,
                Routing.ANY,
                given -> old.with()
                        .require(names("routing.require", requireNonNullElse(given.require(), old.require())))
                        .prefer(names("routing.prefer", requireNonNullElse(given.prefer(), old.prefer())))
                        .exclude(names("routing.exclude", requireNonNullElse(given.exclude(), old.exclude())))
                        .sticky(requireNonNullElse(given.sticky(), old.sticky()))
                        .each(requireNonNullElse(given.each(), old.each()))
                        .build());
        if (!Collections.disjoint(routing.require(), routing.exclude())) {
            throw OperationException.invalidValue("routing", "both requires and excludes a capability");
        }
        return routing.withRunnerId(optional(
                edit.assignedRunnerId(),
                old.runnerId(),
                id -> id.isEmpty() ? null : Checks.name("assigned_runner_id", id)));
    }

    private static DeadLetterPolicy deadLetter(DeadLetterPolicy old, Jobs.Save edit) {
        return new DeadLetterPolicy(
                value(edit.deadLetterEnabled(), old.enabled(), true, given -> given),
                value(
                        edit.deadLetterRetention(),
                        old.retention(),
                        DeadLetterPolicy.DEFAULT.retention(),
                        text -> Checks.duration("dead_letter_retention", text)),
                optional(
                        edit.deadLetterOperatorHint(),
                        old.operatorHint(),
                        text -> Checks.text("dead_letter_operator_hint", text)),
                optional(
                        edit.deadLetterReplayMaxAge(),
                        old.replayMaxAge(),
                        text -> limit("dead_letter_replay_max_age", text)));
    }

    private static Job.@Nullable External external(String text) {
        Duration grace = limit("external_grace", text);
        return grace == null ? null : new Job.External(grace);
    }

    private static Command checked(Command command) {
        Checks.small("command", Map.of("", Json.write(command)));
        return command.kind() == Command.Kind.HTTP ? checkedCall(command) : checkedProcess(command);
    }

    private static Command checkedCall(Command call) {
        try {
            HttpParts.checkUrl(requireNonNullElse(call.url(), ""));
            requireNonNullElse(call.headers(), Map.<String, String>of()).forEach(HttpParts::checkHeader);
        } catch (IllegalArgumentException e) {
            throw OperationException.invalid("invalid_value", "command", "command: " + e.getMessage());
        }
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
        return command;
    }

    private static List<String> names(String field, List<String> names) {
        return Checks.names(field, names).stream().distinct().toList();
    }

    private static Function<Integer, Integer> count(String field, int least) {
        return given -> Checks.within(field, given, least, least, MOST);
    }

    private static @Nullable Duration limit(String field, String text) {
        Duration duration = Checks.duration(field, text);
        return duration.isZero() ? null : duration;
    }

    private static <G, T> T value(@Nullable Patch<G> patch, T old, T byDefault, Function<G, T> read) {
        if (patch == null) {
            return old;
        }
        G given = patch.value();
        return given == null ? byDefault : read.apply(given);
    }

    private static <G, T> @Nullable T optional(@Nullable Patch<G> patch, @Nullable T old, Reading<G, T> reading) {
        if (patch == null) {
            return old;
        }
        G given = patch.value();
        return given == null ? null : reading.read(given);
    }

    private interface Reading<G, T> {
        @Nullable
        T read(G given);
    }
}
