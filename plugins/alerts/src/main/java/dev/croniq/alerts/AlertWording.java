package dev.croniq.alerts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.reports.Obstacle;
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

/** The words of each alert. Its id, rule and subject are filled in as it is sent. */
record AlertWording(Turn turn) {
    private static final int LONGEST_CAUSE = 2000;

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
        String cause = error == null ? "it succeeded" : "it did not succeed: " + shortened(error);
        return about(execution, Alert.Kind.JOB_OUTPUT, "wrote output", cause);
    }

    Alert overlong(RunView run, AlertRule rule) {
        Execution.Claim claim = requireNonNull(run.execution().claim());
        UsualDuration usual = run.job().usualDuration();
        String norm =
                usual == null ? "has never succeeded" : "usually ends within " + Durations.approximate(usual.length());
        String limit = rule.hasOwnTime() ? "should end within " + Durations.format(rule.expectedWithin()) : norm;
        String cause = "it has run on '%s' for %s, and %s".formatted(claim.runnerId(), since(claim.at()), limit);
        return about(run.execution(), Alert.Kind.JOB_SLA_MISSED, "is running too long", cause);
    }

    Alert waiting(RunView run, Instant since) {
        return about(
                run.execution(),
                Alert.Kind.JOB_BLOCKED,
                "cannot run",
                "it has waited " + since(since) + ": " + why(run));
    }

    Alert expired(RunView run, Alert.Kind kind) {
        return about(run.execution(), kind, "cannot run", "it waited until its queue_ttl ran out: " + why(run));
    }

    String why(RunView run) {
        return turn.obstacle(run)
                .map(Obstacle::sentence)
                .orElse("the runners that may take it are not asking for work");
    }

    Alert faulty(String jobKey, String fault) {
        return alert(Alert.Kind.JOB_BLOCKED, jobKey + " cannot run", "its schedule cannot fire: " + fault);
    }

    Alert missed(String jobKey, Instant planned, String why) {
        String cause = "it was planned for %s, %s ago: %s".formatted(planned, since(planned), why);
        return alert(Alert.Kind.JOB_MISSED_FIRE, jobKey + " missed a fire", cause);
    }

    Alert dropped(Skip skip) {
        String why = switch (skip.reason()) {
            case QUEUE_FULL -> "its queue was full (%s)".formatted(skip.detail());
            case MAINTENANCE -> "maintenance was on, and this fire does not come again";
            case RETIRED -> "the job was missing from its file or code, and this fire does not come again";
            default -> "the server was down or its clock jumped, and catch_up does not make up for that";
        };
        String fires = skip.count() == 1
                ? "the fire planned for " + skip.from()
                : "%s fires planned from %s to %s".formatted(skip.count(), skip.from(), skip.to());
        String title =
                skip.jobKey() + (skip.count() == 1 ? " missed a fire" : " missed %s fires".formatted(skip.count()));
        return alert(Alert.Kind.JOB_MISSED_FIRE, title, fires + " did not run: " + why);
    }

    Alert channelBroken(AlertDelivery tried) {
        String whom = tried.reachedAnyone() ? "did not reach everyone" : "was not delivered";
        String cause = "'%s' %s: %s".formatted(tried.alert().title(), whom, tried.error());
        return alert(Alert.Kind.CHANNEL_BROKEN, "The alert channel %s is broken".formatted(tried.channel()), cause);
    }

    Alert channelBack(String name) {
        String cause = "to send what it missed: croniq alerts resend --channel " + name;
        return alert(Alert.Kind.CHANNEL_BACK, "The alert channel %s delivers again".formatted(name), cause);
    }

    Alert maintenanceOn(Instant since, @Nullable String note) {
        String cause = "no job has started for %s%s".formatted(since(since), note == null ? "" : ": " + note);
        return alert(Alert.Kind.MAINTENANCE_ACTIVE, "Maintenance is still on", cause);
    }

    Alert maintenanceOff() {
        return alert(Alert.Kind.MAINTENANCE_ENDED, "Maintenance has ended", "jobs start again");
    }

    Alert runnerLost(RunnerProfile runner) {
        String offered =
                runner.capabilities().isEmpty() ? "" : "; it offered " + String.join(", ", runner.capabilities());
        String cause =
                shortened((runner.stopped() ? "it stopped, and has not been back for " : "it has been silent for ")
                        + since(runner.lastSeenAt())
                        + offered);
        return alert(Alert.Kind.RUNNER_LOST, "Runner %s is lost".formatted(runner.id()), cause);
    }

    Alert runnerBack(String id) {
        return alert(Alert.Kind.RUNNER_BACK, "Runner %s is back".formatted(id), "it polls again");
    }

    private Alert about(Execution execution, Alert.Kind kind, String predicate, String cause) {
        String runnerId = execution.overrides().runnerId();
        String title = execution.jobKey() + " " + predicate + (runnerId == null ? "" : " on " + runnerId);
        return alert(kind, title, cause).withExecutionId(execution.id()).withAttempt(execution.attempt());
    }

    private Alert alert(Alert.Kind kind, String title, String cause) {
        return Alert.of(new UUID(0, 0), "", kind, "", title, cause, turn.now());
    }

    private String since(Instant then) {
        return Durations.approximate(Duration.between(then, turn.now()));
    }

    private static String shortened(String text) {
        return Texts.cut(text, LONGEST_CAUSE);
    }
}
