package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LauncherIT extends WithProduct {
    @Test
    void itWorksThroughALinkFromAPathWithSpaces() throws IOException {
        Path home = folder.resolve("my apps/croniq *");
        try (Stream<Path> files = Files.walk(Product.DISTRIBUTION)) {
            Files.createDirectories(home.getParent());
            for (Path file : files.toList()) {
                Files.copy(file, home.resolve(Product.DISTRIBUTION.relativize(file)));
            }
        }
        Path link = Files.createSymbolicLink(folder.resolve("link"), folder.relativize(home.resolve("bin/croniq")));

        Program.Result result = product.launcher(link)
                .env("CRONIQ_JAVA_OPTS", "-XX:+UseG1GC -Xmx64m")
                .run("plugins");

        assertThat(result.ok()).contains("sqlite");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void accentsSurviveTheCLocale() {
        // Through a script, since this test's own Java may run in that locale too.
        Path script = product.write("run.sh", """
                echo 'job bücher:日本 { every day at 02:00 }' > Bücher
                exec "$1" next bücher:日本 --config Bücher
                """);

        Program.Result result = product.launcher(Path.of("/bin/sh"))
                .env("LC_ALL", "C")
                .run(
                        script.toString(),
                        Product.DISTRIBUTION.resolve("bin/croniq").toString());

        assertThat(result.ok()).contains("02:00");
    }

    @Test
    void aMissingJavaIsNamed() {
        Program.Result result = product.env("JAVA_HOME", folder.toString()).run("--version");

        assertThat(result.err()).hasLineCount(1).contains("JAVA_HOME");
        assertThat(result.exit()).isEqualTo(1);
    }
}
