package dev.croniq.alerts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.reports.RunnerProfile;
import dev.croniq.feature.reports.UsualDuration;
import dev.croniq.feature.turns.RunView;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Skip;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The words of each alert. The rule and the id are filled in as it is sent. */
final class AlertWording {
    private static final int LONGEST_CAUSE = 2000;

    private final Turn turn;

    AlertWording(Turn turn) {
        this.turn = turn;
    }

    Alert failed(Execution execution, int inARow, @Nullable String hint) {
        String error = requireNonNullElse(requireNonNull(execution.outcome()).error(), "no reason was given");
        String title = inARow > 1 ? "failed %s times in a row".formatted(inARow) : "failed";
        return about(execution, Alert.Kind.JOB_FAILED, title, shortened(error) + (hint == null ? "" : "\n" + hint))
                .withReason(execution.state() == Execution.State.DEAD ? "dead_letter" : "dropped");
    }

    Alert recovered(Execution execution, int failures) {
        String cause = failures == 0
                ? "it has run and succeeded"
                : "it succeeded after %s %s".formatted(failures, failures == 1 ? "failure" : "failures");
        return about(execution, Alert.Kind.JOB_RECOVERED, "has recovered", cause);
    }

    Alert output(Execution execution) {
        String error = requireNonNull(execution.outcome()).error();
        return about(
                execution,
                Alert.Kind.JOB_OUTPUT,
                "wrote output",
                error == null ? "it succeeded" : "it did not succeed: " + shortened(error));
    }

    Alert overlong(RunView run, AlertRule rule) {
        Execution.Claim claim = requireNonNull(run.execution().claim());
        UsualDuration usual = run.job().usualDuration();
        String norm =
                usual == null ? "has never succeeded" : "usually ends within " + Durations.approximate(usual.length());
        return about(
                run.execution(),
                Alert.Kind.JOB_SLA_MISSED,
                "is running too long",
                "it has run on '%s' for %s, and %s"
                        .formatted(
                                claim.runnerId(),
                                since(claim.at()),
                                rule.hasOwnTime()
                                        ? "should end within " + Durations.format(rule.expectedWithin())
                                        : norm));
    }

    Alert waiting(Execution execution, Instant since, String why) {
        return about(
                execution, Alert.Kind.JOB_BLOCKED, "cannot run", "it has waited %s: %s".formatted(since(since), why));
    }

    Alert expired(Execution execution, String why) {
        return about(execution, Alert.Kind.JOB_BLOCKED, "cannot run", "it waited until its queue_ttl ran out: " + why);
    }

    Alert faulty(String jobKey, String fault) {
        return about(
                Subject.job(jobKey),
                Alert.Kind.JOB_BLOCKED,
                jobKey + " cannot run",
                "its schedule cannot fire: " + fault);
    }

    Alert missed(String jobKey, Instant planned, String why) {
        return about(
                Subject.job(jobKey),
                Alert.Kind.JOB_MISSED_FIRE,
                jobKey + " missed a fire",
                "it was planned for %s, %s ago: %s".formatted(planned, since(planned), why));
    }

    Alert dropped(Skip skip) {
        String why = switch (skip.reason()) {
            case QUEUE_FULL -> "its queue was full (%s)".formatted(skip.detail());
            case MAINTENANCE -> "maintenance was on, and this fire does not come again";
            default -> "the server was down or its clock jumped, and catch_up does not make up for that";
        };
        String fires = skip.count() == 1
                ? "the fire planned for " + skip.from()
                : "%s fires planned from %s to %s".formatted(skip.count(), skip.from(), skip.to());
        return about(
                Subject.job(skip.jobKey()),
                Alert.Kind.JOB_MISSED_FIRE,
                skip.jobKey() + (skip.count() == 1 ? " missed a fire" : " missed %s fires".formatted(skip.count())),
                fires + " did not run: " + why);
    }

    Alert channelBroken(AlertDelivery tried) {
        return about(
                Subject.channel(tried.channel()),
                Alert.Kind.CHANNEL_BROKEN,
                "The alert channel %s is broken".formatted(tried.channel()),
                "'%s' could not be delivered: %s".formatted(tried.alert().title(), tried.error()));
    }

    Alert channelBack(String name) {
        return about(
                Subject.channel(name),
                Alert.Kind.CHANNEL_BACK,
                "The alert channel %s delivers again".formatted(name),
                "to send what it missed: croniq alerts resend --channel " + name);
    }

    Alert maintenanceOn(Instant since, @Nullable String note) {
        return about(
                Subject.MAINTENANCE,
                Alert.Kind.MAINTENANCE_ACTIVE,
                "Maintenance is still on",
                "no job has started for %s%s".formatted(since(since), note == null ? "" : ": " + note));
    }

    Alert maintenanceOff() {
        return about(Subject.MAINTENANCE, Alert.Kind.MAINTENANCE_ENDED, "Maintenance has ended", "jobs start again");
    }

    Alert runnerLost(RunnerProfile runner) {
        String offered =
                runner.capabilities().isEmpty() ? "" : "; it offered " + String.join(", ", runner.capabilities());
        return about(
                Subject.runner(runner.id()),
                Alert.Kind.RUNNER_LOST,
                "Runner %s is lost".formatted(runner.id()),
                shortened("it has been silent for " + since(runner.lastSeenAt()) + offered));
    }

    Alert runnerBack(String id) {
        return about(Subject.runner(id), Alert.Kind.RUNNER_BACK, "Runner %s is back".formatted(id), "it polls again");
    }

    private Alert about(Execution execution, Alert.Kind kind, String predicate, String cause) {
        String runnerId = execution.overrides().runnerId();
        String where = runnerId == null ? "" : " on " + runnerId;
        return about(Subject.job(execution.jobKey()), kind, execution.jobKey() + " " + predicate + where, cause)
                .with()
                .executionId(execution.id())
                .attempt(execution.attempt())
                .build();
    }

    private Alert about(Subject subject, Alert.Kind kind, String title, String cause) {
        Alert alert = Alert.of(new UUID(0, 0), "", kind, subject.id(), title, cause, turn.now());
        String jobKey = subject.jobKey();
        return jobKey == null ? alert : alert.withJobKey(jobKey);
    }

    private String since(Instant then) {
        return Durations.approximate(Duration.between(then, turn.now()));
    }

    private static String shortened(String text) {
        return Texts.cut(text, LONGEST_CAUSE);
    }
}
