package dev.croniq.plugin;

import io.vertx.core.Future;
import java.util.Optional;
import org.pf4j.ExtensionPoint;

/** The extension point that sends a mail to one person, such as an invitation. Neither method may block. */
@ProvidedBy("notify-mail")
public interface Mailer extends ExtensionPoint {
    /** What keeps mail from working, as a sentence that says what to set up. */
    Optional<String> missing(PluginContext context);

    /** Makes one attempt, with plain text. A failure's message is meant for the user. */
    Future<Void> mail(String to, String subject, String text, PluginContext context);
}
