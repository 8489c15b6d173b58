package dev.croniq.alerts;

import static java.util.Objects.requireNonNullElse;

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
import dev.croniq.runner.common.Threads;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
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

    private final Map<String, ExecutorService> threads = new ConcurrentHashMap<>();

    AlertSender(Host host) {
        this.host = host;
    }

    Optional<Channel> channel(String name) {
        return channels().stream()
                .filter(channel -> channel.name().equals(name))
                .findFirst();
    }

    /** The teams' come first, so that no file can take over the name of one. */
    List<Channel> channels() {
        return Stream.concat(
                        host.configuration().owners().channels().stream(),
                        host.configuration().current().channels().stream())
                .toList();
    }

    /** The Croniqfile has no channel that lacks one. */
    Notifier notifier(Channel channel) {
        return host.extensions(Notifier.class).stream()
                .filter(notifier -> notifier.kind().equals(channel.kind()))
                .findFirst()
                .orElseThrow();
    }

    /** Answers on the caller's event loop. It logs the first failure and the last; the API has those between. */
    Future<Attempt> deliver(AlertDelivery delivery, Set<String> behind) {
        Context caller = host.vertx().getOrCreateContext();
        return Future.fromCompletionStage(attempt(delivery, behind).toCompletionStage(), caller)
                .onSuccess(attempt -> {
                    if (attempt.error() != null && (delivery.attempts() == 0 || attempt.retryAfter() == null)) {
                        LOG.warn(
                                "The alert '{}' did not reach the channel {}, and {}: {}",
                                delivery.alert().title(),
                                delivery.channel(),
                                attempt.retryAfter() == null ? "is given up" : "will be tried again",
                                attempt.error());
                    }
                });
    }

    /**
     * Never fails: a failure is one of its results.
     *
     * @param behind the addresses that are left for a later attempt
     */
    Future<Attempt> attempt(AlertDelivery delivery, Set<String> behind) {
        Alert alert = delivery.alert();
        Channel channel = channel(delivery.channel()).orElse(null);
        String away = host.configuration().channelsAway().get(delivery.channel());
        if (channel == null && away != null) {
            return Future.succeededFuture(Attempt.failed(delivery, away, Duration.ZERO));
        }
        if (channel == null) {
            return Future.succeededFuture(Attempt.failed(
                    delivery,
                    "the %s no longer has this channel"
                            .formatted(delivery.channel().contains("@") ? "team" : "Croniqfile"),
                    null));
        }
        Map<String, Recipient> settled = Stream.concat(
                        delivery.recipients().stream().filter(one -> one.status() != Recipient.Status.PENDING),
                        behind.stream()
                                .map(one ->
                                        new Recipient(one, Recipient.Status.PENDING, "an earlier alert goes first")))
                .collect(Collectors.toMap(Recipient::address, one -> one, (first, second) -> first));
        AtomicBoolean last = new AtomicBoolean();
        return outputOf(alert)
                .compose(output -> {
                    if (alert.kind() == Alert.Kind.JOB_OUTPUT && output.isEmpty()) {
                        return Future.succeededFuture(new Attempt(delivery, null, null, List.of(), true));
                    }
                    Future<List<Recipient>> sent = apart(channel, notifier -> {
                        last.set(delivery.attempts() + 1 >= notifier.maxAttempts());
                        return notifier.sendToEach(complete(alert, output), channel, host.contextOf(notifier), settled);
                    });
                    return sent.map(recipients -> judged(delivery, recipients, last.get()));
                })
                .otherwise(failure -> {
                    Duration wait = failure instanceof DeliveryException known
                            ? known.retryAfter().orElse(null)
                            : Duration.ZERO;
                    String error = storable(requireNonNullElse(failure.getMessage(), failure.toString()));
                    return Attempt.failed(delivery, error, last.get() ? null : wait);
                });
    }

    private <T> Future<T> apart(Channel channel, Function<Notifier, Future<T>> sending) {
        ExecutorService pool = threads.computeIfAbsent(
                channel.name(),
                name -> new ThreadPoolExecutor(
                        0,
                        THREADS_PER_CHANNEL,
                        1,
                        TimeUnit.SECONDS,
                        new SynchronousQueue<>(),
                        Threads.daemons("croniq-alert-" + name)));
        CompletableFuture<T> sent = new CompletableFuture<>();
        try {
            var task = pool.submit(() -> {
                try {
                    Notifier notifier = notifier(channel);
                    Thread.currentThread()
                            .setContextClassLoader(notifier.getClass().getClassLoader());
                    sending.apply(notifier).onComplete(sent::complete, sent::completeExceptionally);
                } catch (Throwable fault) {
                    sent.completeExceptionally(fault);
                }
            });
            long timer = host.vertx().setTimer(TimeUnit.SECONDS.toMillis(LIMIT_SECONDS), id -> {
                sent.completeExceptionally(new TimeoutException("its notifier did not finish in two minutes"));
                task.cancel(true);
            });
            return Future.fromCompletionStage(sent, host.vertx().getOrCreateContext())
                    .onComplete(over -> host.vertx().cancelTimer(timer));
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            return Future.failedFuture(
                    "its notifier is still busy with earlier attempts, or no thread could be started");
        }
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

    private Attempt judged(AlertDelivery tried, List<Recipient> given, boolean last) {
        List<Recipient> all = given.stream()
                .map(one -> new Recipient(
                        storable(one.address()), one.status(), one.error() == null ? null : storable(one.error())))
                .toList();
        String errors = all.stream()
                .filter(one -> one.status() != Recipient.Status.DELIVERED)
                .map(one -> one.address() + ": " + one.error())
                .collect(Collectors.joining("; "));
        boolean again = !last && all.stream().anyMatch(one -> one.status() == Recipient.Status.PENDING);
        return new Attempt(tried, errors.isEmpty() ? null : storable(errors), again ? Duration.ZERO : null, all, false);
    }

    /** A notifier's words are stored and shown, so they may hold no secret, and nothing that a store would refuse. */
    private String storable(String text) {
        String masked = Secrets.maskUrls(host.configuration().secrets().mask(text));
        return Texts.cut(masked.replaceAll("[\\p{Cc}\\p{Cs}]+", " ").strip(), LONGEST_ERROR);
    }
}
