package dev.croniq.notify.mail;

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
import org.pf4j.Extension;

/** Mails alerts to {@code email} channels as plain text, and claims the {@code smtp} block. */
@Extension
public final class MailNotifier implements Notifier, BlockChecker {
    private static final long TIMEOUT_SECONDS = 30;

    private static final DirectiveTable<Optional<String>> SENDER = DirectiveTable.<Optional<String>>of(
                    "an email channel")
            .on("from", (none, d) -> Optional.of(Addresses.checked(d.value(), d.text())));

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
        Addresses.of(channel.target());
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
        MailMessage mail = new MailMessage()
                .setFrom(SENDER.read(channel.options(), Optional.empty(), Problems.STRICT)
                        .orElse(smtp.from()))
                .setTo(Addresses.of(channel.target()).stream()
                        .map(address -> address.contains("@") ? address : address + "@localhost")
                        .toList())
                .setSubject("[Croniq] " + alert.title().replaceAll("\\p{Cntrl}", " "))
                .setText(alert.body() + "\n")
                .addHeader("Auto-Submitted", "auto-generated")
                .addHeader("X-Croniq-Delivery-Id", alert.id().toString());
        MailClient client = MailClient.create(context.vertx(), smtp.config());
        return client.sendMail(mail)
                .timeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .onComplete(over -> client.close())
                .recover(failure -> Future.failedFuture(explained(failure, smtp)))
                .mapEmpty();
    }

    private static DeliveryException explained(Throwable failure, Smtp smtp) {
        String message = "mail server %s: %s"
                .formatted(
                        smtp.host(),
                        failure instanceof TimeoutException
                                ? "no answer within %ss".formatted(TIMEOUT_SECONDS)
                                : failure.getMessage());
        return failure instanceof SMTPException refusal && refusal.isPermanent()
                ? DeliveryException.permanent(message)
                : DeliveryException.temporary(message);
    }
}
