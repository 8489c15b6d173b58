package dev.croniq.notify.webhook;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.DeliveryException;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.model.Durations;
import dev.croniq.plugin.model.Secrets;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;

/** Posts alerts to {@code webhook} channels. It follows no redirect, which would hand the alert to another host. */
@Extension
public final class WebhookNotifier implements Notifier {
    private static final int QUOTED_BYTES = 300;
    private static final Pattern SECONDS = Pattern.compile("\\d{1,9}(\\.\\d++)?");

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
        return "%s (%s)".formatted(hook.origin(), hook.format().name().toLowerCase(Locale.ROOT));
    }

    @Override
    public Future<Void> send(Alert alert, Channel channel, PluginContext context) {
        Webhook hook = Webhook.read(channel, Problems.STRICT);
        Buffer body = Buffer.buffer(Messages.body(alert, hook, context.version()));
        HttpClient client = context.vertx().createHttpClient(new HttpClientOptions().setConnectTimeout((int)
                        hook.timeout().toMillis()));
        return client.request(request(alert, hook, body, context.version()))
                .compose(request -> request.send(body).compose(response -> judge(response, hook)))
                .timeout(hook.timeout().toMillis(), TimeUnit.MILLISECONDS)
                .recover(failure -> Future.failedFuture(
                        failure instanceof TimeoutException
                                ? DeliveryException.temporary("%s did not answer within %s"
                                        .formatted(hook.origin(), Durations.format(hook.timeout())))
                                : failure))
                .onComplete(over -> client.close());
    }

    private static RequestOptions request(Alert alert, Webhook hook, Buffer body, String version) {
        URI url = hook.url();
        // ntfy takes JSON only at its root, with the topic in the body.
        String path = hook.format() == Format.NTFY
                ? url.getRawPath().substring(0, url.getRawPath().lastIndexOf('/') + 1)
                : url.getRawPath();
        RequestOptions request = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setAbsoluteURI(hook.origin()
                        + (path.isEmpty() ? "/" : path)
                        + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery()))
                .putHeader("Content-Type", "application/json")
                .putHeader("User-Agent", "Croniq/" + version)
                .putHeader("X-Croniq-Event", "alerts.fired")
                .putHeader("X-Croniq-Delivery-Id", alert.id().toString());
        if (hook.signingKey() != null) {
            request.putHeader("X-Croniq-Signature", "sha256=" + hmac(hook.signingKey(), body));
        }
        if (hook.token() != null) {
            request.putHeader("Authorization", "Bearer " + hook.token());
        } else if (url.getUserInfo() != null) {
            byte[] login = url.getUserInfo().getBytes(StandardCharsets.UTF_8);
            request.putHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
        }
        return request;
    }

    private static Future<Void> judge(HttpClientResponse response, Webhook hook) {
        int status = response.statusCode();
        // Closing the client cuts off a body that is still coming, which is no fault.
        Promise<String> start = Promise.promise();
        response.handler(chunk -> start.tryComplete(chunk.getString(0, Math.min(chunk.length(), QUOTED_BYTES))));
        response.exceptionHandler(cutOff -> start.tryComplete(""));
        response.endHandler(empty -> start.tryComplete(""));
        if (status / 100 == 2) {
            return Future.succeededFuture();
        }
        return start.future().compose(text -> {
            String message = "%s answered %s %s"
                    .formatted(hook.origin(), status, withoutPath(text, hook))
                    .strip();
            boolean passing = status >= 500 || status == 429 || status == 408;
            return Future.failedFuture(
                    passing
                            ? DeliveryException.retryAfter(waitAskedBy(response.getHeader("Retry-After")), message)
                            : DeliveryException.permanent(message));
        });
    }

    /** Error pages like to repeat the path, which may be the credential. */
    private static String withoutPath(String text, Webhook hook) {
        URI url = hook.url();
        return Secrets.of(List.of((url.getRawPath() + "/" + requireNonNullElse(url.getRawQuery(), "")).split("[/&]")))
                .mask(text);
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
            mac.init(new SecretKeySpec(key.getBytes(StandardCharsets.UTF_8), mac.getAlgorithm()));
            return HexFormat.of().formatHex(mac.doFinal(body.getBytes()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java has HmacSHA256", e);
        }
    }
}
