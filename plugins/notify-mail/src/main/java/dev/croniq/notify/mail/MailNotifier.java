package dev.croniq.notify.mail;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.Mailer;
import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.DeliveryException;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.alert.Recipient;
import dev.croniq.plugin.language.BlockChecker;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Position;
import dev.croniq.plugin.language.Problems;
import dev.croniq.runner.net.Trust;
import io.vertx.core.Future;
import io.vertx.ext.mail.MailClient;
import io.vertx.ext.mail.MailMessage;
import io.vertx.ext.mail.SMTPException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;

/** Mails alerts to {@code email} channels as plain text, and claims the {@code smtp} block. */
@Extension
public final class MailNotifier implements Notifier, BlockChecker, Mailer {
    private static final long TIMEOUT_SECONDS = 30;

    /** No mail starts later than this, so that an attempt ends, with its results, within its two minutes. */
    private static final Duration LAST_START = Duration.ofSeconds(80);

    /** Replies about the service, encryption or the login, which would be the same for every recipient. */
    private static final Set<Integer> ABOUT_THE_SESSION = Set.of(421, 454, 530, 534, 535, 538);

    private static final DirectiveTable<Optional<Mailbox>> SENDER = DirectiveTable.<Optional<Mailbox>>of(
                    "an email channel")
            .on("from", (none, d) -> Optional.of(Mailbox.of(d.value(), d.text())));

    private @Nullable Trust trust;

    @Override
    public String kind() {
        return "email";
    }

    @Override
    public String block() {
        return Smtp.BLOCK;
    }

    @Override
    public void check(Directive block, Problems problems) {
        Smtp.DIRECTIVES.read(block.onlyBlock(), Smtp.UNSET, problems);
    }

    @Override
    public void check(Channel channel, Problems problems) {
        SENDER.read(channel.options(), Optional.empty(), problems);
        Mailbox.all(channel.target());
    }

    @Override
    public String describe(Channel channel) {
        return channel.target().values().stream().map(Directive.Value::masked).collect(Collectors.joining(", "));
    }

    @Override
    public Optional<String> missing(Channel channel, List<Directive> blocks, Map<String, String> environment) {
        return missing(blocks, environment);
    }

    @Override
    public Optional<String> missing(PluginContext context) {
        return missing(context.blocks(Smtp.BLOCK), context.environment());
    }

    @Override
    public Future<Void> mail(String to, String subject, String text, PluginContext context) {
        return context.vertx()
                .executeBlocking(
                        () -> {
                            Smtp smtp = Smtp.of(context.blocks(Smtp.BLOCK), context.environment());
                            Mailbox from = requireNonNull(smtp.from());
                            Mailbox recipient =
                                    Mailbox.of(new Directive.Value(to, new Position("email", 0, 0), false), to);
                            MailMessage mail = new MailMessage()
                                    .setFrom(from.envelope())
                                    .setTo(recipient.envelope())
                                    .setSubject(subject)
                                    .setText(text)
                                    .addHeader("Auto-Submitted", "auto-generated")
                                    .addHeader("From", from.header());
                            return attempt(mail, smtp, context)
                                    .recover(failure ->
                                            Future.failedFuture(judged(recipient, failure, smtp, trust(context))
                                                    .error()));
                        },
                        false)
                .compose(sent -> sent);
    }

    private static Optional<String> missing(List<Directive> blocks, Map<String, String> environment) {
        try {
            Smtp.of(blocks, environment);
            return Optional.empty();
        } catch (SetupException e) {
            return Optional.ofNullable(e.getMessage());
        }
    }

    @Override
    public Future<Void> send(Alert alert, Channel channel, PluginContext context) {
        return sendToEach(alert, channel, context, Map.of()).compose(all -> {
            List<String> errors =
                    all.stream().map(Recipient::error).filter(Objects::nonNull).toList();
            return errors.isEmpty() ? Future.succeededFuture() : Future.failedFuture(String.join("; ", errors));
        });
    }

    /** Each recipient gets a mail of their own, since Vert.x keeps no reply to one address among several. */
    @Override
    public Future<List<Recipient>> sendToEach(
            Alert alert, Channel channel, PluginContext context, Map<String, Recipient> settled) {
        Smtp smtp;
        try {
            smtp = Smtp.of(context.blocks(Smtp.BLOCK), context.environment());
        } catch (SetupException e) {
            throw DeliveryException.permanent(String.valueOf(e.getMessage()));
        }
        Mailbox from = SENDER.read(channel.options(), Optional.empty(), Problems.STRICT)
                .orElse(requireNonNull(smtp.from()));
        List<Mailbox> to = Mailbox.all(channel.target());
        MailMessage mail = new MailMessage()
                .setFrom(from.envelope())
                .setSubject("[Croniq] " + alert.title().replaceAll("\\p{Cntrl}", " "))
                .setText(alert.body() + "\n")
                .addHeader("Auto-Submitted", "auto-generated")
                .addHeader("X-Croniq-Delivery-Id", alert.id().toString())
                .addHeader("From", from.header())
                .addHeader("To", to.stream().map(Mailbox::header).collect(Collectors.joining(", ")));
        Map<String, Recipient> results = new HashMap<>(settled);
        long start = System.nanoTime();
        Throwable common = null;
        for (Mailbox mailbox : to) {
            if (!results.containsKey(mailbox.label())) {
                Throwable failure =
                        common != null ? common : post(new MailMessage(mail).setTo(mailbox.envelope()), smtp, context);
                results.put(mailbox.label(), judged(mailbox, failure, smtp, trust(context)));
                boolean own =
                        failure instanceof SMTPException reply && !ABOUT_THE_SESSION.contains(reply.getReplyCode());
                common = own ? null : failure;
                if (common == null && System.nanoTime() - start > LAST_START.toNanos()) {
                    common = new IOException("it was too slow to get to this address");
                }
            }
        }
        return Future.succeededFuture(
                to.stream().map(Mailbox::label).distinct().map(results::get).toList());
    }

    /** Waits for the server, and gives its refusal, if any. */
    private @Nullable Throwable post(MailMessage mail, Smtp smtp, PluginContext context) {
        Future<?> sent = attempt(mail, smtp, context);
        sent.otherwiseEmpty().await();
        return sent.cause();
    }

    private Future<Void> attempt(MailMessage mail, Smtp smtp, PluginContext context) {
        MailClient client = MailClient.create(context.vertx(), smtp.config(trust(context)));
        return client.sendMail(mail)
                .timeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .onComplete(over -> client.close())
                .mapEmpty();
    }

    private synchronized Trust trust(PluginContext context) {
        if (trust == null) {
            trust = Trust.from(context.environment());
        }
        return trust;
    }

    private static Recipient judged(Mailbox to, @Nullable Throwable failure, Smtp smtp, Trust trust) {
        if (failure == null) {
            return new Recipient(to.label(), Recipient.Status.DELIVERED, null);
        }
        String reason = trust.explain(failure).orElse(String.valueOf(failure.getMessage()));
        if (failure instanceof TimeoutException) {
            reason = "no answer within %ss".formatted(TIMEOUT_SECONDS);
        } else if (reason.startsWith("STARTTLS required")) {
            reason = "it offers no STARTTLS; to send the mail and any password in the clear, write 'security none',"
                    + " or end CRONIQ_SMTP_URL with ?tls=none";
        }
        boolean permanent = failure instanceof SMTPException refusal && refusal.isPermanent();
        return new Recipient(
                to.label(),
                permanent ? Recipient.Status.FAILED : Recipient.Status.PENDING,
                "mail server %s: %s".formatted(smtp.host(), reason.replace(to.envelope(), to.label())));
    }
}
