package dev.croniq.feature;

import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.Sources;
import dev.croniq.plugin.Repeat;
import io.vertx.core.Context;
import io.vertx.core.Deployable;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reloads when the Croniqfile, an import or a secret file changes. It compares attributes rather than asking the system
 * for events, which miss network mounts and the swapped symlinks of container platforms.
 */
public final class FileWatch implements Deployable {
    private static final Logger LOG = LoggerFactory.getLogger(FileWatch.class);
    private static final Duration LOOK_EVERY = Duration.ofMillis(500);

    private static final List<String> EMPTY = List.of("empty");

    private final Configuration configuration;
    private final Supplier<Future<?>> reload;
    private Map<Path, List<?>> loaded;
    private Map<Path, List<?>> lastSeen;

    /** Blocks. Create it right after the file was read. */
    public FileWatch(Configuration configuration, Supplier<Future<?>> reload) {
        this.configuration = configuration;
        this.reload = reload;
        this.loaded = look();
        this.lastSeen = loaded;
    }

    @Override
    public Future<?> deploy(Context context) {
        return Repeat.every(
                context.owner(),
                LOOK_EVERY,
                () -> context.executeBlocking(this::look, false).compose(this::compare));
    }

    private Future<?> compare(Map<Path, List<?>> seen) {
        // An editor saves in several steps, so a change counts only once two looks agree.
        boolean settled = seen.equals(lastSeen);
        lastSeen = seen;
        if (!settled || seen.equals(loaded)) {
            return Future.succeededFuture();
        }
        loaded = seen;
        for (Sources.File file : configuration.own().sources().files()) {
            // A program that writes the file empties it first, and may then take its time, or fail.
            if (!file.text().isBlank() && EMPTY.equals(seen.get(Path.of(file.path())))) {
                LOG.warn(
                        "{} has become empty, so the Croniqfile is not reloaded; `croniq reload` applies it as it is",
                        file.name());
                return Future.succeededFuture();
            }
        }
        return reload.get();
    }

    private Map<Path, List<?>> look() {
        Map<Path, List<?>> seen = new HashMap<>();
        configuration.own().sources().paths().forEach(path -> seen.put(path, stamp(path)));
        // A file that was refused may be mended by creating an import that the running one does not know.
        if (configuration.failedReload().isPresent() && isValid()) {
            seen.values().removeIf(stamp -> !stamp.equals(EMPTY));
        }
        return seen;
    }

    private boolean isValid() {
        try {
            configuration.read();
            return true;
        } catch (CroniqfileException e) {
            return false;
        }
    }

    private static List<?> stamp(Path path) {
        try {
            if (Files.isDirectory(path)) {
                try (Stream<Path> entries = Files.list(path)) {
                    return entries.sorted().toList();
                }
            }
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return file.size() == 0 ? EMPTY : Arrays.asList(file.lastModifiedTime(), file.size(), file.fileKey());
        } catch (IOException missing) {
            return List.of();
        }
    }
}
