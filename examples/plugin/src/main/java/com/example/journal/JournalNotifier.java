package com.example.journal;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Problems;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.pf4j.Extension;

/** {@code channel log { journal "alerts.log"; prefix "[prod]" }} */
@Extension
public final class JournalNotifier implements Notifier {
    private record Settings(Path file, String prefix) {}

    private static final DirectiveTable<Settings> OPTIONS = DirectiveTable.<Settings>of("a journal channel")
            .on("prefix", (settings, directive) -> new Settings(settings.file(), directive.text()));

    @Override
    public String kind() {
        return "journal";
    }

    @Override
    public void check(Channel channel, Problems problems) {
        settings(channel, problems);
    }

    /** This has a thread of its own, so it may block. If it fails, the kernel tries again later. */
    @Override
    public Future<Void> send(Alert alert, Channel channel, PluginContext context) {
        Settings settings = settings(channel, Problems.STRICT);
        // The cause comes from a job, and must not be able to forge a line.
        String line = "%s %s %s: %s"
                .formatted(settings.prefix(), alert.firedAt(), alert.title(), alert.cause())
                .replaceAll("\\p{Cc}+", " ");
        try {
            Files.writeString(settings.file(), line + "\n", CREATE, APPEND);
            return Future.succeededFuture();
        } catch (IOException e) {
            return Future.failedFuture(e);
        }
    }

    private static Settings settings(Channel channel, Problems problems) {
        return OPTIONS.read(
                channel.options(), new Settings(Path.of(channel.target().text()), "croniq"), problems);
    }
}
