package dev.croniq.cli.local;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.cli.shared.Printable;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.Host;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.LogLine;
import java.io.PrintWriter;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Prints a line for each run that ends, and for each reload. */
final class RunFeed implements AutoCloseable {
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);

    private final Host host;
    private final PrintWriter out;
    /** A paused terminal must not hold up an event loop. */
    private final ExecutorService printer = Executors.newSingleThreadExecutor();

    RunFeed(Host host, PrintWriter out) {
        this.host = host;
        this.out = out;
    }

    void start() {
        host.events()
                .subscribe(events -> events.forEach(event -> {
                    if (event instanceof Event.ExecutionChanged changed
                            && changed.execution().state().finished()) {
                        Execution run = changed.execution();
                        host.store()
                                .logs()
                                .tail(run.id(), 1)
                                .otherwise(List.of())
                                .onSuccess(last -> print(describe(run, last)));
                    }
                }));
        host.configuration().onReload(result -> {
            if (result == Configuration.ReloadResult.SUCCESS) {
                print("The Croniqfile was reloaded.");
            }
        });
    }

    @Override
    public synchronized void close() {
        printer.shutdown();
    }

    private synchronized void print(String line) {
        if (!printer.isShutdown()) {
            String time = CLOCK.format(LocalTime.now(ZoneId.systemDefault()));
            printer.execute(() -> out.println(
                    time + "  " + Printable.line(host.configuration().secrets().mask(line))));
        }
    }

    private static String describe(Execution run, List<LogLine> last) {
        Execution.Outcome outcome = requireNonNull(run.outcome());
        boolean retried = outcome.retryId() != null;
        boolean ok = run.state() == Execution.State.COMPLETED;
        String verdict = switch (run.state()) {
            case COMPLETED -> "ok";
            case CANCELLED -> "cancelled";
            case SNOOZED -> "snoozed";
            default -> "FAILED";
        };
        String output = last.isEmpty() ? "" : last.get(0).message();
        String attempt = run.attempt() > 1 || retried
                ? "  (attempt %d%s)".formatted(run.attempt(), retried ? ", will retry" : "")
                : "";
        return "%-16s %-7s %s%s"
                .formatted(
                        run.jobKey(),
                        verdict,
                        (ok ? output : requireNonNullElse(outcome.error(), "")).strip(),
                        attempt);
    }
}
