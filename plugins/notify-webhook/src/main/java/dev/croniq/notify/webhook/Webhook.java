package dev.croniq.notify.webhook;

import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Problems;
import dev.croniq.runner.net.Url;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A {@code webhook} channel's settings.
 *
 * @param token a bearer token
 */
@RecordBuilder
record Webhook(
        Url url,
        Format format,
        @Nullable String signingKey,
        @Nullable String token,
        @Nullable String routingKey,
        Duration timeout)
        implements WebhookBuilder.With {

    /** The body that the receiver expects. */
    enum Format {
        JSON,
        SLACK,
        DISCORD,
        TEAMS,
        PAGERDUTY,
        NTFY
    }

    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration LONGEST_TIMEOUT = Duration.ofSeconds(60);
    private static final Pattern TOPIC = Pattern.compile(".*/[\\w-]{1,64}");
    private static final Pattern TOKEN = Pattern.compile("\\p{Graph}++");

    private static final DirectiveTable<Webhook> OPTIONS = DirectiveTable.<Webhook>of("a webhook channel")
            .on("format", (hook, d) -> hook.withFormat(d.oneOf(Format.class)))
            .on("sign", (hook, d, problems) -> hook.withSigningKey(secret(signingKey(d.plain()), problems)))
            .on("token", (hook, d, problems) -> hook.withToken(token(d.plain().value(), problems)))
            .on(
                    "routing_key",
                    (hook, d, problems) -> hook.withRoutingKey(token(d.plain().value(), problems)))
            .on("timeout", (hook, d) -> hook.withTimeout(d.durationUpTo(LONGEST_TIMEOUT)));

    static Webhook read(Channel channel, Problems problems) {
        Directive target = channel.target();
        Webhook hook = OPTIONS.read(
                channel.options(), new Webhook(url(target), Format.JSON, null, null, null, DEFAULT_TIMEOUT), problems);
        if ((hook.format == Format.PAGERDUTY) != (hook.routingKey != null)) {
            throw target.error(
                    "'format pagerduty' and 'routing_key' go together",
                    "write format pagerduty; routing_key {env.PAGERDUTY_KEY}");
        }
        if (hook.format == Format.NTFY && !TOPIC.matcher(hook.url.path()).matches()) {
            throw target.value().error("this URL names no topic", "write it like https://ntfy.sh/TOPIC");
        }
        if (hook.url.login() != null || (hook.format != Format.JSON && hook.format != Format.PAGERDUTY)) {
            // With these services, whoever knows the URL can post.
            secret(target.value(), problems);
        }
        return hook;
    }

    @Override
    public String toString() {
        return url.origin();
    }

    private static Url url(Directive target) {
        return Url.web(target.text().strip())
                .orElseThrow(() -> target.value()
                        .error("this is not a web address", "write it like \"https://example.com/hook\""));
    }

    private static Directive.Value signingKey(Directive sign) {
        if (sign.values().size() != 2) {
            throw sign.error("'sign' takes a method and a secret", "write sign hmac {env.WEBHOOK_SECRET}");
        }
        sign.values().get(0).oneOf(List.of("hmac"));
        return sign.values().get(1);
    }

    private static String token(Directive.Value value, Problems problems) {
        if (!TOKEN.matcher(value.text()).matches()) {
            throw value.error("a token is one word of ASCII", "look for a stray space or line break");
        }
        return secret(value, problems);
    }

    private static String secret(Directive.Value value, Problems problems) {
        if (value.text().isEmpty()) {
            throw value.error("the secret is empty", "give it a value");
        }
        if (!value.external()) {
            problems.warning(
                    value.position(),
                    "a secret that is written out is stored with the Croniqfile",
                    "write {env.NAME} or {file./path} in its place");
        }
        return value.text();
    }
}
