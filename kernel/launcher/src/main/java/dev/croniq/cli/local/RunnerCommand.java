package dev.croniq.cli.local;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.Session;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.plugin.Environment;
import dev.croniq.plugin.SetupException;
import dev.croniq.runner.shell.ShellRunner;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code croniq runner} */
@Command(name = "runner", description = "Run the commands of shell jobs on this host. SIGTERM lets them finish.")
public final class RunnerCommand extends SessionCommand {
    @Option(names = "--id", paramLabel = "NAME", description = "The runner's name (RUNNER_ID). Default: made up once.")
    @Nullable
    String id;

    @Option(
            names = {"-d", "--data-dir"},
            paramLabel = "DIR",
            description = "Where it keeps its id (CRONIQ_RUNNER_DATA_DIR).")
    @Nullable
    Path dataDirectory;

    @Option(
            names = "--max-inflight",
            paramLabel = "N",
            description = "Commands at once (RUNNER_MAX_INFLIGHT). Default: 4.")
    @Nullable
    Integer maxInflight;

    @Option(names = "--capabilities", paramLabel = "A,B", description = "What jobs can require (RUNNER_CAPABILITIES).")
    @Nullable
    String capabilities;

    @Option(names = "--bridge", description = "Connect over one WebSocket, to the event-bus bridge.")
    boolean bridge;

    public RunnerCommand(Session session) {
        super(session);
    }

    public CommandLine withEnroll() {
        return new CommandLine(this).addSubcommand(new EnrollCommand(session));
    }

    @Override
    public Integer call() {
        session.log().forRunner();
        Environment environment = new Environment(session.environment());
        Optional<String> server = session.connection()
                .urlFlag()
                .or(() -> environment.text("CRONIQ_SERVER_URL"))
                .or(() -> environment.text("CRONIQ_URL"));
        CompletableFuture<Void> stop = Signals.stop();
        runUntil(
                stop,
                ShellRunner.from(session.environment())
                        .server(server.orElse(null))
                        .apiKey(session.connection().apiKeyFlag().orElse(null))
                        .id(id)
                        .dataDir(dataDirectory)
                        .maxInflight(maxInflight)
                        .set("RUNNER_CAPABILITIES", capabilities)
                        .bridge(bridge));
        return ExitCode.OK;
    }

    /** Runs until asked to stop, and drains; or until the server turns the runner away. */
    static void runUntil(CompletableFuture<Void> stop, ShellRunner.Builder builder) {
        try (ShellRunner runner = builder.start()) {
            CompletableFuture.anyOf(stop, runner.stopped()).join();
        } catch (IllegalArgumentException wrongSetting) {
            throw new SetupException(String.valueOf(wrongSetting.getMessage()), wrongSetting);
        } catch (CompletionException turnedAway) {
            Throwable reason = requireNonNullElse(turnedAway.getCause(), turnedAway);
            throw new SetupException("the server turned this runner away: " + reason.getMessage(), reason);
        }
    }
}
