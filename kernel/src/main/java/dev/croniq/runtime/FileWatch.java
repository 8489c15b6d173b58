package dev.croniq.runtime;

import dev.croniq.croniqfile.CroniqfileException;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reloads when the Croniqfile, an import or a secret file changes. It compares attributes rather than asking the system
 * for events, which miss network mounts and the swapped symlinks of container platforms.
 */
public final class FileWatch extends VerticleBase {
    private static final long LOOK_EVERY_MILLIS = 500;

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
    public Future<?> start() {
        lookLater();
        return Future.succeededFuture();
    }

    private void lookLater() {
        vertx.setTimer(
                LOOK_EVERY_MILLIS,
                id -> vertx.executeBlocking(this::look, false)
                        .compose(this::compare)
                        .onComplete(done -> lookLater()));
    }

    private Future<?> compare(Map<Path, List<?>> seen) {
        // An editor saves in several steps, so a change counts only once two looks agree.
        boolean settled = seen.equals(lastSeen);
        lastSeen = seen;
        if (!settled || seen.equals(loaded)) {
            return Future.succeededFuture();
        }
        loaded = seen;
        return reload.get();
    }

    private Map<Path, List<?>> look() {
        Map<Path, List<?>> seen = new HashMap<>();
        configuration.own().sources().paths().forEach(path -> seen.put(path, stamp(path)));
        // A file that was refused may be mended by creating an import that the running one does not know.
        if (configuration.failedReload().isPresent() && isValid()) {
            seen.clear();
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
            return Arrays.asList(file.lastModifiedTime(), file.size(), file.fileKey());
        } catch (IOException missing) {
            return List.of();
        }
    }
}
