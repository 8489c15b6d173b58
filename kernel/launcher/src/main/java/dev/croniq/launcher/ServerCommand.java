package dev.croniq.launcher;

import dev.croniq.Croniq;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.cli.shared.Signals;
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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

@Command(name = "server", description = "Run the scheduler. SIGHUP reloads the Croniqfile; SIGTERM stops cleanly.")
final class ServerCommand extends SessionCommand {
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

    /** The options that plugins add, by the variable that each stands for. */
    final Map<String, OptionSpec> added = new HashMap<>();

    @Override
    public Integer call() {
        Logger log = LoggerFactory.getLogger(ServerCommand.class);
        CompletableFuture<Void> stop = Signals.stop();
        CompletableFuture<Croniq> started = new CompletableFuture<>();
        // Unhandled, a SIGHUP during the start would end the process.
        Signals.on("HUP", () -> started.join().reload());
        try (Croniq croniq = Launch.of(session).log.holdDuring(builder()::start)) {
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
        added.forEach(
                (variable, option) -> option.originalStringValues().forEach(value -> environment.put(variable, value)));
        Croniq.Builder builder = ((Croniq.Builder) store.opener(session))
                .environment(environment)
                .listen(listen)
                .advertise(advertise)
                .metrics(metrics)
                .watch(watch)
                .maintenance(maintenance)
                .onConfigured(configuration -> Launch.of(session).log.forServer(configuration, "info"));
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
