package dev.croniq.cli.shared;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.SetupException;
import dev.croniq.runner.shell.ShellRunner;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Unix signals. Java's only way to them is {@code sun.misc.Signal}, which cannot be named without a warning. */
public final class Signals {
    private static final int INTERRUPTED = 130;

    private Signals() {}

    /** Completes on SIGTERM or SIGINT. A second Ctrl-C ends the process at once. */
    public static CompletableFuture<Void> stop() {
        CompletableFuture<Void> stop = new CompletableFuture<>();
        on("TERM", () -> stop.complete(null));
        on("INT", () -> {
            if (!stop.complete(null)) {
                Runtime.getRuntime().halt(INTERRUPTED);
            }
        });
        return stop;
    }

    /** Attends a runner until asked to stop, or until the server turns it away. */
    public static Consumer<ShellRunner> until(CompletableFuture<Void> stop) {
        return runner -> CompletableFuture.anyOf(stop, runner.stopped()).join();
    }

    /** Runs a runner for as long as it is attended, and drains it. */
    public static void run(Consumer<ShellRunner> attend, ShellRunner.Builder builder) {
        try (ShellRunner runner = builder.start()) {
            attend.accept(runner);
        } catch (IllegalArgumentException wrongSetting) {
            throw new SetupException(String.valueOf(wrongSetting.getMessage()), wrongSetting);
        } catch (CompletionException turnedAway) {
            Throwable reason = requireNonNullElse(turnedAway.getCause(), turnedAway);
            throw new SetupException("the server turned this runner away: " + reason.getMessage(), reason);
        }
    }

    public static void on(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            var run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
        } catch (ReflectiveOperationException e) {
            LoggerFactory.getLogger(Signals.class).warn("This Java cannot handle SIG{}", name);
        }
    }
}
