package dev.croniq.testing;

import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.DeliveryException;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.language.Problems;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.pf4j.Extension;

/** The channel {@code fake BEHAVIOUR [TEXT]}, for the ways in which a stranger's notifier may go right or wrong. */
@Extension
public final class FakeNotifier implements Notifier {
    @Override
    public String kind() {
        return "fake";
    }

    @Override
    public void check(Channel channel, Problems problems) {
        channel.target().someValues().get(0).oneOf(List.of("accept", "append", "throw", "refuse", "block", "hang"));
    }

    @Override
    public Future<Void> send(Alert alert, Channel channel, PluginContext context) {
        List<String> words = channel.target().texts();
        try {
            switch (words.get(0)) {
                case "append" ->
                    Files.writeString(
                            Path.of(words.get(1)),
                            alert.toJson("0") + "\n",
                            StandardOpenOption.CREATE,
                            StandardOpenOption.APPEND);
                case "throw" -> throw new NoClassDefFoundError("cannot use\0 " + words.get(1));
                case "refuse" -> throw DeliveryException.permanent("no such room");
                case "block" -> new CountDownLatch(1).await();
                case "hang" -> {
                    return Promise.<Void>promise().future();
                }
                default -> {}
            }
            return Future.succeededFuture();
        } catch (IOException | InterruptedException e) {
            return Future.failedFuture(e);
        }
    }
}
