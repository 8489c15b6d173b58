package dev.croniq.operations.alerts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.engine.alerts.Outbox.Result;
import dev.croniq.plugin.Pages;
import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.DeliveryException;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.LogLine;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.runtime.plugins.Plugins;
import io.vertx.core.Future;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes one attempt at an alert. Whatever the notifier does, it does on a thread of its own, for a limited time. */
public final class AlertSender {
    private static final long LIMIT_SECONDS = 120;
    private static final long LOG_PATIENCE_SECONDS = 5;

    /** A notifier that never returns keeps its thread, so each channel gets only so many. */
    private static final int THREADS_PER_CHANNEL = 4;

    private static final int LAST_LINES = 20;
    private static final int OUTPUT_LINES = 1000;
    private static final int OUTPUT_CHARS = 64 << 10;
    private static final int LONGEST_ERROR = 1000;

    private final Services services;
    private final Function<Notifier, PluginContext> context;
    private final Supplier<Optional<String>> dashboard;
    private final Map<String, Semaphore> threads = new ConcurrentHashMap<>();

    /** @param dashboard the address at which people reach this server */
    public AlertSender(
            Services services, Function<Notifier, PluginContext> context, Supplier<Optional<String>> dashboard) {
        this.services = services;
        this.context = context;
        this.dashboard = dashboard;
    }

    public Optional<Channel> channel(String name) {
        return services.configuration().current().channels().stream()
                .filter(channel -> channel.name().equals(name))
                .findFirst();
    }

    /** The Croniqfile has no channel that lacks one. */
    public Notifier notifier(Channel channel) {
        return services.plugins().extensions(Notifier.class).stream()
                .filter(notifier -> notifier.kind().equals(channel.kind()))
                .findFirst()
                .orElseThrow();
    }

    /** Never fails: a failure is one of its results. */
    public Future<Result> attempt(AlertDelivery delivery) {
        Alert alert = delivery.alert();
        Channel channel = channel(delivery.channel()).orElse(null);
        if (channel == null) {
            return Future.succeededFuture(new Result.Failed("the Croniqfile no longer has this channel", null));
        }
        AtomicInteger allowed = new AtomicInteger(Integer.MAX_VALUE);
        return outputOf(alert)
                .compose(output -> alert.kind() == Alert.Kind.JOB_OUTPUT && output.isEmpty()
                        ? Future.<Result>succeededFuture(new Result.Needless())
                        : apart(channel, () -> {
                                    Notifier notifier = notifier(channel);
                                    allowed.set(notifier.maxAttempts());
                                    return Plugins.within(
                                            notifier.getClass(),
                                            () -> notifier.send(
                                                    complete(alert, output), channel, context.apply(notifier)));
                                })
                                .<Result>map(new Result.Delivered()))
                .otherwise(failure -> failed(failure, delivery.attempts() + 1 < allowed.get()));
    }

    private Future<Void> apart(Channel channel, Supplier<Future<Void>> sending) {
        Semaphore free = threads.computeIfAbsent(channel.name(), name -> new Semaphore(THREADS_PER_CHANNEL));
        if (!free.tryAcquire()) {
            return Future.failedFuture("its notifier is still busy with earlier attempts");
        }
        CompletableFuture<Void> sent = new CompletableFuture<>();
        Thread thread = new Thread(
                () -> {
                    try {
                        sending.get().onComplete(sent::complete, sent::completeExceptionally);
                    } catch (Throwable fault) {
                        sent.completeExceptionally(fault);
                    } finally {
                        free.release();
                    }
                },
                "croniq-alert-" + channel.name());
        thread.setDaemon(true);
        try {
            thread.start();
        } catch (OutOfMemoryError noThread) {
            free.release();
            return Future.failedFuture(noThread);
        }
        long timer = services.vertx().setTimer(TimeUnit.SECONDS.toMillis(LIMIT_SECONDS), id -> {
            sent.completeExceptionally(new TimeoutException("its notifier did not finish in two minutes"));
            thread.interrupt();
        });
        return Future.fromCompletionStage(sent, services.vertx().getOrCreateContext())
                .onComplete(over -> services.vertx().cancelTimer(timer));
    }

    /** An alert goes without the output rather than wait for a store in trouble, unless the output is all it tells. */
    private Future<List<String>> outputOf(Alert alert) {
        UUID id = alert.executionId();
        if (id == null || !Ids.isStored(id) || alert.kind().isRecovery()) {
            return Future.succeededFuture(List.of());
        }
        boolean whole = alert.kind() == Alert.Kind.JOB_OUTPUT;
        Future<List<String>> lines = Pages.upTo(
                        whole ? OUTPUT_LINES : LAST_LINES,
                        limit -> services.store().logs().tail(id, limit))
                .map(Pages.Page::items)
                .timeout(LOG_PATIENCE_SECONDS, TimeUnit.SECONDS)
                .map(AlertSender::lastOf);
        return whole ? lines : lines.otherwise(List.of());
    }

    private static List<String> lastOf(List<LogLine> lines) {
        int first = lines.size();
        for (int chars = 0; first > 0 && chars < OUTPUT_CHARS; ) {
            chars += lines.get(--first).message().length();
        }
        Stream<String> kept = lines.stream().skip(first).map(LogLine::message);
        long leftOut = lines.isEmpty() ? 0 : lines.get(first).seq() - 1;
        return (leftOut > 0 ? Stream.concat(Stream.of("… (%s earlier lines)".formatted(leftOut)), kept) : kept)
                .toList();
    }

    private Alert complete(Alert alert, List<String> output) {
        String page = "/";
        if (alert.executionId() != null && Ids.isStored(alert.executionId())) {
            page = "/executions/" + alert.executionId();
        } else if (alert.jobKey() != null) {
            page = "/jobs/"
                    + URLEncoder.encode(alert.jobKey(), StandardCharsets.UTF_8).replace("+", "%20");
        } else if (alert.kind() == Alert.Kind.RUNNER_LOST || alert.kind() == Alert.Kind.RUNNER_BACK) {
            page = "/runners";
        }
        String address = dashboard.get().orElse(null);
        Alert filled = alert.with()
                .cause(services.secrets().mask(alert.cause()))
                .output(output)
                .build();
        return address == null ? filled : filled.withLink(address.replaceFirst("/+$", "") + page);
    }

    /** The error is stored and shown, so it may hold no secret, and nothing that a store would refuse. */
    private Result failed(Throwable failure, boolean attemptsLeft) {
        String error = Secrets.maskUrls(
                        services.secrets().mask(requireNonNullElse(failure.getMessage(), failure.toString())))
                .replaceAll("[\\p{Cc}\\p{Cs}]+", " ")
                .strip();
        Duration wait =
                failure instanceof DeliveryException known ? known.retryAfter().orElse(null) : Duration.ZERO;
        return new Result.Failed(Texts.cut(error, LONGEST_ERROR), attemptsLeft ? wait : null);
    }
}
