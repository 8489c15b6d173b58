package dev.croniq.notify.shell;

import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Position;
import dev.croniq.plugin.language.Problems;
import dev.croniq.runner.common.Durations;
import dev.croniq.runner.shell.Hook;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.pf4j.Extension;

/** Runs the command of a {@code shell} channel. The alert reaches it as variables and JSON, never as code. */
@Extension
public final class ShellNotifier implements Notifier {
    private static final String HOOK_VARIABLE = "CRONIQ_ON_FAILURE_CMD";
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration LONGEST_TIMEOUT = Duration.ofSeconds(90);

    private static final DirectiveTable<Duration> TIMEOUT =
            DirectiveTable.<Duration>of("a shell channel").on("timeout", (unset, d) -> d.durationUpTo(LONGEST_TIMEOUT));

    @Override
    public String kind() {
        return "shell";
    }

    @Override
    public void check(Channel channel, Problems problems) {
        TIMEOUT.read(channel.options(), DEFAULT_TIMEOUT, problems);
        channel.target().text();
    }

    @Override
    public String describe(Channel channel) {
        return "a command on the server";
    }

    @Override
    public Optional<Channel> failureHook(Map<String, String> environment) {
        Position place = new Position(HOOK_VARIABLE, 0, 0);
        return Optional.ofNullable(environment.get(HOOK_VARIABLE))
                .filter(command -> !command.isBlank())
                .map(command -> new Directive(kind(), place, List.of(new Directive.Value(command, place, true)), null))
                .map(target -> new Channel("on-failure-cmd", target, List.of()));
    }

    /** A command that failed may have done half of its work, so it is not repeated all day. */
    @Override
    public int maxAttempts() {
        return 3;
    }

    @Override
    public Future<Void> send(Alert alert, Channel channel, PluginContext context) {
        Duration timeout = TIMEOUT.read(channel.options(), DEFAULT_TIMEOUT, Problems.STRICT);
        Map<String, String> environment = context.environment();
        Hook.Result result;
        try {
            result = Hook.run(
                    channel.target().text(),
                    Hook.inherited(environment, environment.getOrDefault("CRONIQ_ALERT_ENV_PASSTHROUGH", "")),
                    variables(alert, channel),
                    alert.toJson(context.version()) + "\n",
                    timeout);
        } catch (IOException e) {
            return Future.failedFuture(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Future.failedFuture(e);
        }
        Integer exitCode = result.exitCode();
        if (exitCode == null) {
            return Future.failedFuture("the command was killed after " + Durations.format(timeout));
        }
        return exitCode == 0
                ? Future.succeededFuture()
                : Future.failedFuture(
                        "exit " + exitCode + (result.lastError().isEmpty() ? "" : ": " + result.lastError()));
    }

    private static Map<String, String> variables(Alert alert, Channel channel) {
        return Map.of(
                "CRONIQ_JOB_KEY", Objects.toString(alert.jobKey(), ""),
                "CRONIQ_EXECUTION_ID", Objects.toString(alert.executionId(), ""),
                "CRONIQ_ERROR", alert.cause(),
                "CRONIQ_ATTEMPT", Objects.toString(alert.attempt(), ""),
                "CRONIQ_REASON", alert.reason(),
                "CRONIQ_EVENT", alert.kind().toString(),
                "CRONIQ_RULE", alert.rule(),
                "CRONIQ_CHANNEL", channel.name(),
                "CRONIQ_TITLE", alert.title(),
                "CRONIQ_LINK", Objects.toString(alert.link(), ""));
    }
}
