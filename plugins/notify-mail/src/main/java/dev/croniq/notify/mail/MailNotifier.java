package dev.croniq.notify.mail;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.DeliveryException;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.language.BlockChecker;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Problems;
import dev.croniq.runner.net.Trust;
import io.vertx.core.Future;
import io.vertx.ext.mail.MailClient;
import io.vertx.ext.mail.MailMessage;
import io.vertx.ext.mail.SMTPException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;

/** Mails alerts to {@code email} channels as plain text, and claims the {@code smtp} block. */
@Extension
public final class MailNotifier implements Notifier, BlockChecker {
    private static final long TIMEOUT_SECONDS = 30;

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
        try {
            Smtp.of(blocks, environment);
            return Optional.empty();
        } catch (SetupException e) {
            return Optional.ofNullable(e.getMessage());
        }
    }

    @Override
    public Future<Void> send(Alert alert, Channel channel, PluginContext context) {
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
                .setTo(to.stream().map(Mailbox::envelope).toList())
                .setSubject("[Croniq] " + alert.title().replaceAll("\\p{Cntrl}", " "))
                .setText(alert.body() + "\n")
                .addHeader("Auto-Submitted", "auto-generated")
                .addHeader("X-Croniq-Delivery-Id", alert.id().toString());
        mail.addHeader("From", from.header());
        if (to.stream().anyMatch(mailbox -> !mailbox.name().isEmpty())) {
            mail.addHeader("To", to.stream().map(Mailbox::header).collect(Collectors.joining(", ")));
        }
        Trust authorities = trust(context);
        MailClient client = MailClient.create(context.vertx(), smtp.config(authorities));
        return client.sendMail(mail)
                .timeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .onComplete(over -> client.close())
                .recover(failure -> Future.failedFuture(explained(failure, mail, smtp, authorities)))
                .compose(sent -> reachedAll(mail.getTo(), sent.getRecipients(), smtp));
    }

    /** The failure is final, since another attempt would mail the others again. */
    private static Future<Void> reachedAll(List<String> to, List<String> accepted, Smtp smtp) {
        String refused =
                to.stream().filter(address -> !accepted.contains(address)).collect(Collectors.joining(", "));
        return refused.isEmpty()
                ? Future.succeededFuture()
                : Future.failedFuture(
                        DeliveryException.permanent("mail server %s: it refused %s, so the alert went only to %s"
                                .formatted(smtp.host(), refused, String.join(", ", accepted))));
    }

    private synchronized Trust trust(PluginContext context) {
        if (trust == null) {
            trust = Trust.from(context.environment());
        }
        return trust;
    }

    private static DeliveryException explained(Throwable failure, MailMessage mail, Smtp smtp, Trust trust) {
        String reason = trust.explain(failure).orElse(String.valueOf(failure.getMessage()));
        if (failure instanceof TimeoutException) {
            reason = "no answer within %ss".formatted(TIMEOUT_SECONDS);
        } else if (reason.startsWith("no recipient addresses were accepted")) {
            reason = "it refused " + String.join(", ", mail.getTo());
        } else if (reason.startsWith("STARTTLS required")) {
            reason = "it offers no STARTTLS; to send the mail and any password in the clear, write 'security none',"
                    + " or end CRONIQ_SMTP_URL with ?tls=none";
        }
        String message = "mail server %s: %s".formatted(smtp.host(), reason);
        return failure instanceof SMTPException refusal && refusal.isPermanent()
                ? DeliveryException.permanent(message)
                : DeliveryException.temporary(message);
    }
}
