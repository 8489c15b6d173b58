package dev.croniq.alerts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.alerts.Outbox.Result;
import dev.croniq.feature.Host;
import dev.croniq.plugin.Pages;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.DeliveryException;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.alert.Recipient;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.LogLine;
import dev.croniq.plugin.model.Secrets;
import io.vertx.core.Context;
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
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes one attempt at an alert. Whatever the notifier does, it does on a thread of its own, for a limited time. */
final class AlertSender {
    private static final Logger LOG = LoggerFactory.getLogger(AlertSender.class);
    private static final long LIMIT_SECONDS = 120;
    private static final long LOG_PATIENCE_SECONDS = 5;

    /** A notifier that never returns keeps its thread, so each channel gets only so many. */
    private static final int THREADS_PER_CHANNEL = 4;

    private static final int LAST_LINES = 20;
    private static final int OUTPUT_LINES = 1000;
    private static final int OUTPUT_CHARS = 64 << 10;
    private static final int LONGEST_ERROR = 1000;

    private final Host host;

    private final Map<String, Semaphore> threads = new ConcurrentHashMap<>();

    AlertSender(Host host) {
        this.host = host;
    }

    Optional<Channel> channel(String name) {
        return host.configuration().current().channels().stream()
                .filter(channel -> channel.name().equals(name))
                .findFirst();
    }

    /** The Croniqfile has no channel that lacks one. */
    Notifier notifier(Channel channel) {
        return host.extensions(Notifier.class).stream()
                .filter(notifier -> notifier.kind().equals(channel.kind()))
                .findFirst()
                .orElseThrow();
    }

    /** Answers on the caller's event loop. It logs the first failure and the last; the API has those between. */
    void deliver(AlertDelivery delivery, Consumer<Result> then) {
        Context caller = host.vertx().getOrCreateContext();
        attempt(delivery).onSuccess(result -> {
            if (result instanceof Result.Failed failure && (delivery.attempts() == 0 || failure.retryAfter() == null)) {
                LOG.warn(
                        "The alert '{}' did not reach the channel {}, and {}: {}",
                        delivery.alert().title(),
                        delivery.channel(),
                        failure.retryAfter() == null ? "is given up" : "will be tried again",
                        failure.error());
            }
            caller.runOnContext(turn -> then.accept(result));
        });
    }

    /** Never fails: a failure is one of its results. */
    Future<Result> attempt(AlertDelivery delivery) {
        Alert alert = delivery.alert();
        Channel channel = channel(delivery.channel()).orElse(null);
        if (channel == null) {
            return Future.succeededFuture(
                    new Result.Failed("the Croniqfile no longer has this channel", null, List.of()));
        }
        Map<String, Recipient> settled = delivery.recipients().stream()
                .filter(one -> one.status() != Recipient.Status.PENDING)
                .collect(Collectors.toMap(Recipient::address, one -> one, (first, second) -> first));
        AtomicInteger allowed = new AtomicInteger(Integer.MAX_VALUE);
        return outputOf(alert)
                .compose(output -> alert.kind() == Alert.Kind.JOB_OUTPUT && output.isEmpty()
                        ? Future.<Result>succeededFuture(new Result.Needless())
                        : apart(channel, () -> {
                                    Notifier notifier = notifier(channel);
                                    Thread.currentThread()
                                            .setContextClassLoader(
                                                    notifier.getClass().getClassLoader());
                                    allowed.set(notifier.maxAttempts());
                                    return notifier.sendToEach(
                                            complete(alert, output), channel, host.contextOf(notifier), settled);
                                })
                                .map(recipients -> judged(recipients, delivery.attempts() + 1 < allowed.get())))
                .otherwise(failure -> failed(failure, delivery.attempts() + 1 < allowed.get()));
    }

    private <T> Future<T> apart(Channel channel, Supplier<Future<T>> sending) {
        Semaphore free = threads.computeIfAbsent(channel.name(), name -> new Semaphore(THREADS_PER_CHANNEL));
        if (!free.tryAcquire()) {
            return Future.failedFuture("its notifier is still busy with earlier attempts");
        }
        CompletableFuture<T> sent = new CompletableFuture<>();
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
        long timer = host.vertx().setTimer(TimeUnit.SECONDS.toMillis(LIMIT_SECONDS), id -> {
            sent.completeExceptionally(new TimeoutException("its notifier did not finish in two minutes"));
            thread.interrupt();
        });
        return Future.fromCompletionStage(sent, host.vertx().getOrCreateContext())
                .onComplete(over -> host.vertx().cancelTimer(timer));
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
                        limit -> host.store().logs().tail(id, limit))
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
        Alert filled = alert.withOutput(output)
                .withCause(host.configuration().secrets().mask(alert.cause()));
        return host.port()
                .filter(port -> !port.settings().forPeersOnly())
                .map(port ->
                        requireNonNullElse(port.settings().appUrl(), port.url()).toString())
                .map(address -> filled.withLink(address.replaceFirst("/+$", "") + dashboardPage(alert)))
                .orElse(filled);
    }

    private static String dashboardPage(Alert alert) {
        if (alert.executionId() != null && Ids.isStored(alert.executionId())) {
            return "/executions/" + alert.executionId();
        }
        if (alert.jobKey() != null) {
            return "/jobs/"
                    + URLEncoder.encode(alert.jobKey(), StandardCharsets.UTF_8).replace("+", "%20");
        }
        return alert.kind() == Alert.Kind.RUNNER_LOST || alert.kind() == Alert.Kind.RUNNER_BACK ? "/runners" : "/";
    }

    private Result judged(List<Recipient> given, boolean attemptsLeft) {
        List<Recipient> all = given.stream()
                .map(one -> new Recipient(
                        storable(one.address()), one.status(), one.error() == null ? null : storable(one.error())))
                .toList();
        List<Recipient> open = all.stream()
                .filter(one -> one.status() != Recipient.Status.DELIVERED)
                .toList();
        if (open.isEmpty()) {
            return new Result.Delivered(all);
        }
        boolean again = attemptsLeft && open.stream().anyMatch(one -> one.status() == Recipient.Status.PENDING);
        String errors =
                open.stream().map(one -> one.address() + ": " + one.error()).collect(Collectors.joining("; "));
        return new Result.Failed(storable(errors), again ? Duration.ZERO : null, all);
    }

    private Result failed(Throwable failure, boolean attemptsLeft) {
        Duration wait =
                failure instanceof DeliveryException known ? known.retryAfter().orElse(null) : Duration.ZERO;
        return new Result.Failed(
                storable(requireNonNullElse(failure.getMessage(), failure.toString())),
                attemptsLeft ? wait : null,
                List.of());
    }

    /** A notifier's words are stored and shown, so they may hold no secret, and nothing that a store would refuse. */
    private String storable(String text) {
        String masked = Secrets.maskUrls(host.configuration().secrets().mask(text));
        return Texts.cut(masked.replaceAll("[\\p{Cc}\\p{Cs}]+", " ").strip(), LONGEST_ERROR);
    }
}
