package dev.croniq.cli.local;

import dev.croniq.Croniq;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.Session;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.cli.shared.StoreOptions;
import dev.croniq.feature.Configuration;
import dev.croniq.plugin.Environment;
import dev.croniq.plugin.SetupException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code croniq server} */
@Command(name = "server", description = "Run the scheduler. SIGHUP reloads the Croniqfile; SIGTERM stops cleanly.")
public final class ServerCommand extends SessionCommand {
    @Mixin
    StoreOptions store;

    @Option(
            names = {"-l", "--listen"},
            paramLabel = "ADDR",
            description = "HOST:PORT (CRONIQ_LISTEN). Default: :4000, on every interface.")
    @Nullable
    String listen;

    @Option(
            names = "--advertise",
            paramLabel = "URL",
            description =
                    "Where the other nodes of a cluster reach this one (CRONIQ_ADVERTISE). Default: its listen address.")
    @Nullable
    String advertise;

    @Option(names = "--metrics", paramLabel = "ADDR", description = "Serve Prometheus metrics there (CRONIQ_METRICS).")
    @Nullable
    String metrics;

    @Option(names = "--watch", description = "Reload the Croniqfile when it or an import changes.")
    boolean watch;

    @Option(
            names = "--maintenance",
            description = "Hold all work and list it, as after a restore, until maintenance is ended.")
    boolean maintenance;

    @Option(names = "--tls-cert", paramLabel = "PEM", description = "Serve HTTPS with this chain (CRONIQ_TLS_CERT).")
    @Nullable
    Path tlsCertificate;

    @Option(names = "--tls-key", paramLabel = "PEM", description = "Its private key (CRONIQ_TLS_KEY).")
    @Nullable
    Path tlsKey;

    @Option(names = "--ui-dir", paramLabel = "DIR", description = "Serve the dashboard from there (CRONIQ_UI_DIR).")
    @Nullable
    Path uiDirectory;

    public ServerCommand(Session session) {
        super(session);
    }

    /** With its subcommand, which shares its options. */
    public CommandLine withDoctor() {
        return new CommandLine(this).addSubcommand(new DoctorCommand.Offline(session, this));
    }

    @Override
    public Integer call() {
        Logger log = LoggerFactory.getLogger(ServerCommand.class);
        CompletableFuture<Void> stop = Signals.stop();
        CompletableFuture<Croniq> started = new CompletableFuture<>();
        // Unhandled, a SIGHUP during the start would end the process.
        Signals.on("HUP", () -> started.join().reload());
        try (Croniq croniq = session.log().holdDuring(builder()::start)) {
            started.complete(croniq);
            Configuration configuration = croniq.host().configuration();
            log.info(
                    "Croniq {} is listening on {}, with {}",
                    session.version(),
                    croniq.url(),
                    configuration
                            .path()
                            .map(file ->
                                    configuration.current().definitions().jobs().size() + " job(s) from " + file)
                            .orElse("no Croniqfile"));
            stop.join();
            log.info("Stopping");
        }
        return ExitCode.OK;
    }

    private Croniq.Builder builder() {
        Map<String, String> environment = new HashMap<>(session.environment());
        if (uiDirectory != null) {
            environment.put("CRONIQ_UI_DIR", uiDirectory.toString());
        }
        Croniq.Builder builder = store.builder(session)
                .environment(environment)
                .listen(listen)
                .advertise(advertise)
                .metrics(metrics)
                .watch(watch)
                .maintenance(maintenance)
                .onConfigured(configuration -> session.log().forServer(configuration, "info"));
        Optional<Path> certificate = file(tlsCertificate, "CRONIQ_TLS_CERT");
        Optional<Path> key = file(tlsKey, "CRONIQ_TLS_KEY");
        if (certificate.isPresent() && key.isPresent()) {
            return builder.tls(certificate.get(), key.get());
        }
        if (certificate.isPresent() || key.isPresent()) {
            throw new SetupException("HTTPS needs both --tls-cert and --tls-key");
        }
        return builder;
    }

    private Optional<Path> file(@Nullable Path flag, String variable) {
        return Optional.ofNullable(flag)
                .or(() -> new Environment(session.environment()).text(variable).map(Path::of));
    }
}
