package dev.croniq.alerts;

import static dev.croniq.plugin.alert.Alert.Kind.JOB_BLOCKED;
import static dev.croniq.plugin.alert.Alert.Kind.JOB_FAILED;
import static dev.croniq.plugin.alert.Alert.Kind.JOB_OUTPUT;
import static dev.croniq.plugin.alert.Alert.Kind.JOB_RECOVERED;
import static java.util.Objects.requireNonNull;

import dev.croniq.feature.turns.RunView;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Raises the alerts that follow from how an attempt ended: failure, recovery and output. */
record OutcomeChecks(
        Troubles troubles,
        Silences silences,
        AlertWording wording,
        Instant termStart,
        Map<String, Instant> lastSuccesses) {
    void ended(RunView run) {
        Execution execution = run.execution();
        Subject job = Subject.job(execution.jobKey(), run.pinnedTo());
        if (execution.state() == Execution.State.COMPLETED && run.makesGood(troubles.of(job).failedFor)) {
            succeeded(job, execution);
            if (run.pinnedTo() != null && !run.isBackfill()) {
                // Delays are told of for the job as a whole.
                succeeded(Subject.job(execution.jobKey()), execution);
            }
        } else if ((execution.state() == Execution.State.FAILED || execution.state() == Execution.State.DEAD)
                && requireNonNull(execution.outcome()).retryId() == null) {
            failed(job, execution, run.job().job());
        }
        // What an attempt wrote in an earlier term, only its log can tell.
        Execution.Claim claim = execution.claim();
        if (claim != null && !run.isEphemeral() && (run.wrote() || claim.at().isBefore(termStart))) {
            troubles.rules(JOB_OUTPUT, job).forEach(rule -> troubles.raise(rule, job, wording.output(execution)));
        }
    }

    private void failed(Subject subject, Execution execution, Job job) {
        Trouble trouble = troubles.edit(subject);
        // The streak on record is over if the job succeeded while this plugin was away, or was deleted and made again.
        Instant now = requireNonNull(execution.outcome()).at();
        if (trouble.failures > 0
                && Stream.concat(
                                Stream.ofNullable(lastSuccesses.get(subject.id())),
                                troubles
                                        .job(job.key())
                                        .map(report -> report.definition().createdAt())
                                        .stream())
                        .anyMatch(fresh -> !fresh.isAfter(now) && trouble.failedOnlyBefore(fresh))) {
            trouble.failures = 0;
            troubles.clear(JOB_FAILED, subject);
        }
        trouble.failedAt = now;
        if (execution.overrides().backfillId() == null
                || trouble.failures == 0
                || (trouble.failedFor != null && execution.scheduledFor().isAfter(trouble.failedFor))) {
            trouble.failedFor = execution.scheduledFor();
        }
        int inARow = ++trouble.failures;
        Alert alert = wording.failed(execution, inARow, job.deadLetter().operatorHint());
        for (AlertRule rule : troubles.rules(JOB_FAILED, subject)) {
            if (execution.attempt() < rule.minAttempts()
                    || inARow < rule.minConsecutive()
                    || (rule.deadLetter() && execution.state() != Execution.State.DEAD)) {
                continue;
            }
            // A threshold asks for one alert for the whole streak, unless a throttle says how often to repeat it.
            if (rule.origin() == AlertRule.Origin.DEFAULT
                    || (rule.minConsecutive() > 1 && silences.throttleOf(rule) == null)) {
                troubles.raiseOnce(rule, JOB_FAILED, subject, () -> alert);
            } else {
                troubles.raise(rule, subject, alert);
            }
        }
    }

    private void succeeded(Subject job, Execution execution) {
        Trouble trouble = troubles.of(job);
        int failures = trouble.failures;
        if (failures == 0 && trouble.told.isEmpty()) {
            return;
        }
        silences.acknowledgements.remove(execution.jobKey());
        troubles.edit(job).failures = 0;
        troubles.edit(job).failedFor = null;
        troubles.clear(JOB_FAILED, job);
        List<AlertRule> rules = new ArrayList<>();
        Set<String> named = new HashSet<>();
        // The default rule comes last, and serves the channels that the others leave.
        for (AlertRule rule : troubles.rules(JOB_RECOVERED, job)) {
            if (rule.origin() == AlertRule.Origin.DEFAULT) {
                rules.add(Troubles.narrowed(rule, channel -> !named.contains(channel)));
            } else if (rule.minConsecutive() == 1 || failures >= rule.minConsecutive()) {
                rules.add(rule);
                AlertRule only =
                        Troubles.narrowed(rule, one -> !trouble.told.contains(one) && !hearsOfFailures(one, job));
                if (failures > 0 && !only.channels().isEmpty()) {
                    troubles.raise(only, job, wording.recovered(execution, failures));
                }
            }
            named.addAll(rule.channels());
        }
        if (!trouble.lasts(JOB_BLOCKED) && trouble.droppedAt == null) {
            troubles.end(rules, job, () -> wording.recovered(execution, failures));
        }
    }

    /** Such a channel hears of a recovery only if it heard of the trouble. */
    private boolean hearsOfFailures(String channel, Subject job) {
        return troubles.rules(JOB_FAILED, job).stream()
                .anyMatch(rule -> rule.channels().contains(channel));
    }
}
