package dev.croniq.notify.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.DeliveryException;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.language.Problems;
import dev.croniq.runner.Mask;
import dev.croniq.runner.UrlMask;
import dev.croniq.runner.common.Durations;
import dev.croniq.runner.net.Url;
import dev.croniq.runner.net.WebCaller;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;

/** Posts alerts to {@code webhook} channels. */
@Extension
public final class WebhookNotifier implements Notifier {
    private static final int QUOTED_CHARS = 300;
    private static final Pattern SECONDS = Pattern.compile("\\d{1,9}(\\.\\d++)?");

    private @Nullable WebCaller caller;

    @Override
    public String kind() {
        return "webhook";
    }

    @Override
    public void check(Channel channel, Problems problems) {
        Webhook.read(channel, problems);
    }

    @Override
    public String describe(Channel channel) {
        Webhook hook = Webhook.read(channel, Problems.STRICT);
        return "%s (%s)".formatted(hook.url().origin(), hook.format().name().toLowerCase(Locale.ROOT));
    }

    @Override
    public Future<Void> send(Alert alert, Channel channel, PluginContext context) {
        Webhook hook = Webhook.read(channel, Problems.STRICT);
        Buffer body = Buffer.buffer(Messages.body(alert, hook, context.version()));
        String path = hook.url().path();
        // ntfy takes JSON only at its root, with the topic in the body.
        Url url = hook.format() == Webhook.Format.NTFY
                ? hook.url().withPath(path.substring(0, path.lastIndexOf('/') + 1))
                : hook.url();
        RequestOptions request = request(alert, hook, body, context.version());
        CompletableFuture<WebCaller.Answer> call =
                caller(context).call(context.vertx(), url, request, body, WebCaller.Wait.STATUS);
        // With many services, the URL is the credential.
        String address = channel.target().text().strip();
        // In one pass: a token that holds a part of the URL would not be found once that part is masked.
        Stream<@Nullable String> secrets = Stream.of(address, hook.token(), hook.signingKey(), hook.routingKey());
        UrlMask mask = new UrlMask(
                address, Mask.NONE.and(secrets.filter(Objects::nonNull).toList()));
        return Future.fromCompletionStage(call, context.vertx().getOrCreateContext())
                .timeout(hook.timeout().toMillis(), TimeUnit.MILLISECONDS)
                .recover(failure -> Future.failedFuture(DeliveryException.temporary(
                        failure instanceof TimeoutException
                                ? "%s did not answer within %s"
                                        .formatted(url.origin(), Durations.format(hook.timeout()))
                                : mask.apply(String.valueOf(failure.getMessage())))))
                .compose(answer -> judge(answer, url, mask))
                .onComplete(over -> call.cancel(true));
    }

    private synchronized WebCaller caller(PluginContext context) {
        if (caller == null) {
            caller = new WebCaller(context.environment());
        }
        return caller;
    }

    private static RequestOptions request(Alert alert, Webhook hook, Buffer body, String version) {
        RequestOptions request = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .putHeader("Content-Type", "application/json")
                .putHeader("User-Agent", "Croniq/" + version)
                .putHeader("X-Croniq-Event", "alerts.fired")
                .putHeader("X-Croniq-Delivery-Id", alert.id().toString());
        if (hook.signingKey() != null) {
            request.putHeader("X-Croniq-Signature", "sha256=" + hmac(hook.signingKey(), body));
        }
        if (hook.token() != null) {
            request.putHeader("Authorization", "Bearer " + hook.token());
        } else if (hook.url().login() != null) {
            String login =
                    hook.url().user().orElse("") + ":" + hook.url().password().orElse("");
            request.putHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        }
        return request;
    }

    private static Future<Void> judge(WebCaller.Answer answer, Url url, UrlMask mask) {
        int status = answer.status();
        if (status / 100 == 2) {
            return Future.succeededFuture();
        }
        String message = "%s answered %s %s"
                .formatted(url.origin(), status, Texts.cut(mask.apply(answer.text()), QUOTED_CHARS))
                .strip();
        boolean passing = status >= 500 || status == 429 || status == 408;
        return Future.failedFuture(
                passing
                        ? DeliveryException.retryAfter(
                                waitAskedBy(answer.headers().get("Retry-After")), message)
                        : DeliveryException.permanent(message));
    }

    /** Seconds, or a date. Zero leaves the wait to the kernel's backoff. */
    private static Duration waitAskedBy(@Nullable String header) {
        if (header == null) {
            return Duration.ZERO;
        }
        if (SECONDS.matcher(header).matches()) {
            return Duration.ofMillis((long) Math.ceil(1000 * Double.parseDouble(header)));
        }
        try {
            return Duration.between(Instant.now(), ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME));
        } catch (DateTimeParseException unreadable) {
            return Duration.ZERO;
        }
    }

    private static String hmac(String key, Buffer body) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), mac.getAlgorithm()));
            return HexFormat.of().formatHex(mac.doFinal(body.getBytes()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java has HmacSHA256", e);
        }
    }
}
