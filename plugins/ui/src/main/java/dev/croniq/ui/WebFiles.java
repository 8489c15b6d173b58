package dev.croniq.ui;

import dev.croniq.plugin.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Where the built dashboard lies. Reading blocks. */
@FunctionalInterface
interface WebFiles {
    String INDEX = "/index.html";

    /** @param path starts with a slash, and has no {@code ..} */
    Optional<byte[]> read(String path) throws IOException;

    static WebFiles bundled() {
        return path -> {
            try (InputStream stream = WebFiles.class.getResourceAsStream("web" + path)) {
                return stream == null ? Optional.empty() : Optional.of(stream.readAllBytes());
            }
        };
    }

    static WebFiles in(Path folder) {
        if (!Files.isRegularFile(Path.of(folder + INDEX))) {
            throw new SetupException("--ui-dir (CRONIQ_UI_DIR) names %s, which holds no index.html".formatted(folder));
        }
        return path -> {
            Path file = Path.of(folder + path);
            return Files.isRegularFile(file) ? Optional.of(Files.readAllBytes(file)) : Optional.empty();
        };
    }
}
