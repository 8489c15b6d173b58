package dev.croniq.cli.remote;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.Table;
import dev.croniq.cli.shared.Times;
import dev.croniq.plugin.operations.Alerts;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "alerts", description = "Show the alert channels, try one, see what was sent, or snooze alerts.")
public final class AlertsCommand extends RemoteCommand {
    @Override
    public Integer call() {
        return show(
                get("/v1/alerts/config").path("channels"),
                new Table("No alert channels. Add one to the Croniqfile: alerts { channel NAME { … } }")
                        .text("CHANNEL", "name")
                        .text("KIND", "kind")
                        .text("TARGET", "target")
                        .text("PENDING", "pending")
                        .text("PROBLEM", "problem"));
    }

    @Command(name = "test", description = "Send a sample to a channel.")
    int test(@Parameters(paramLabel = "CHANNEL") String channel) {
        JsonNode delivery = act("/v1/alerts/channels/%s/test", channel);
        if (!delivery.hasNonNull("error")) {
            return show(delivery, "Delivered a sample to " + channel);
        }
        show(
                delivery,
                () -> note("error: the sample did not reach %s: %s"
                        .formatted(channel, delivery.path("error").asText())));
        return ExitCode.FAILED;
    }

    @Command(name = "deliveries", description = "List what was sent, held back or is waiting, newest first.")
    int deliveries(
            @Option(names = "--job", paramLabel = "JOB", description = "Only about this job.") @Nullable String job,
            @Option(names = "--channel", paramLabel = "CHANNEL", description = "Only to this channel.") @Nullable
                    String channel,
            @Option(
                            names = "--state",
                            paramLabel = "STATE",
                            description = "pending, delivered, failed, throttled, acknowledged or snoozed.")
                    @Nullable
                    String state,
            @Option(names = "--limit", paramLabel = "N", defaultValue = "20", description = "Default: 20.") int limit) {
        return show(
                query("/v1/alerts/deliveries", "job_key", job, "channel_name", channel, "state", state, "limit", limit),
                new Table("No deliveries.")
                        .time("RAISED", "fired_at")
                        .text("CHANNEL", "channel_name")
                        .text("RULE", "rule_name")
                        .text("STATE", "state")
                        .note("ALERT", "title")
                        .note("ERROR", "error"));
    }

    @Command(
            name = "snooze",
            description = "Hold back alerts for a while, now or later. With no option, list the snoozes.")
    int snooze(
            @Parameters(paramLabel = "RULE", arity = "0..1", description = "Default: every rule.") @Nullable
                    String rule,
            @Option(names = "--for", paramLabel = "DURATION", description = "Such as 2h.") @Nullable String length,
            @Option(
                            names = "--until",
                            paramLabel = "TIME",
                            converter = Times.class,
                            description = "Such as '2031-05-04 18:00', in this machine's zone.")
                    @Nullable
                    Instant until,
            @Option(names = "--from", paramLabel = "TIME", converter = Times.class, description = "Default: now.")
                    @Nullable
                    Instant from,
            @Option(names = "--job", paramLabel = "GLOB", description = "Only alerts about these jobs.") @Nullable
                    String jobs,
            @Option(names = "--note", paramLabel = "TEXT", description = "Why.") @Nullable String why) {
        if (Stream.of(rule, length, until, from, jobs, why).allMatch(Objects::isNull)) {
            return listSnoozes();
        }
        if ((length == null) == (until == null)) {
            throw mistake("give either --for or --until");
        }
        Instant end = until != null
                ? until
                : requireNonNullElse(from, Instant.now().truncatedTo(ChronoUnit.MILLIS))
                        .plus(duration(requireNonNull(length)));
        JsonNode mute = api().post("/v1/alerts/mutes", new Alerts.NewMute(from, end, rule, jobs, why));
        return show(
                mute,
                Table.fill(
                        "Snoozed from {from:time} until {until:time}. To end it: croniq alerts unsnooze {id}", mute));
    }

    @Command(name = "unsnooze", description = "End a snooze, or call it off.")
    int unsnooze(@Parameters(paramLabel = "ID") String id) {
        return show(delete("/v1/alerts/mutes/%s", id), "Ended " + id);
    }

    private int listSnoozes() {
        return show(
                get("/v1/alerts/mutes"),
                new Table("No snoozes.")
                        .text("ID", "id")
                        .text("RULE", "rule_name")
                        .text("JOBS", "job_key")
                        .time("FROM", "from")
                        .time("UNTIL", "until")
                        .text("BY", "created_by")
                        .note("NOTE", "note"));
    }

    private Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw mistake("--for: " + e.getMessage());
        }
    }
}
