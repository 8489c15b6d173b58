package dev.croniq.accounts;

import dev.croniq.feature.Host;
import dev.croniq.plugin.Mailer;
import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.util.Optional;

/** Mails links into the dashboard. Their address is a setting, since a request's {@code Host} could be anybody's. */
record LinkMail(Host host) {
    /** The token follows a {@code #}, which keeps it out of proxies' logs. */
    Optional<String> link(String page, String token) {
        return host.settings()
                .text("CRONIQ_APP_URL")
                .map(url -> "%s/%s#%s".formatted(url.replaceFirst("/+$", ""), page, token));
    }

    /** What keeps it from working. */
    Optional<String> missing() {
        if (link("", "").isEmpty()) {
            return Optional.of("a link needs the server's address; add server { app_url URL }, or set CRONIQ_APP_URL");
        }
        return mailer().map(mailer -> mailer.missing(host.contextOf(mailer)))
                .orElseGet(() -> Optional.of("mail " + ProvidedBy.Missing.advice(Mailer.class)));
    }

    Future<Void> send(String to, String subject, String text) {
        Optional<String> missing = missing();
        if (missing.isPresent()) {
            return Future.failedFuture(missing.get());
        }
        Mailer mailer = mailer().orElseThrow();
        // The first mail starts the plugin's own threads.
        return host.offLoop(() -> mailer.mail(to, subject, text, host.contextOf(mailer)))
                .compose(sent -> Future.fromCompletionStage(
                        sent.toCompletionStage(), host.vertx().getOrCreateContext()));
    }

    private Optional<Mailer> mailer() {
        return host.extensions(Mailer.class).stream().findFirst();
    }
}
