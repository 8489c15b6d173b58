package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each archive runs read-only, through a link, from a path with spaces, as a user who is not root. */
class ArchiveIT extends WithProduct {
    private static final Path ARCHIVE =
            Product.CHECKOUT.resolve("target/croniq-%s.tar.gz".formatted(System.getProperty("croniq.version")));

    @Test
    void theArchiveRunsTheQuickstart() {
        Path home = install(ARCHIVE.toString());

        runQuickstart();

        assertThat(home.toFile().list()).contains("LICENSE-APACHE", "LICENSE-MIT", "Croniqfile.example", "systemd");
    }

    @Test
    @Tag("long")
    void theBundleNeedsNoJavaOnTheHost() {
        String bundle = shell(
                "cp \"$1\" croniq.tar.gz && \"$2\" croniq.tar.gz",
                ARCHIVE.toString(),
                Product.CHECKOUT.resolve("bin/bundle").toString());
        install(bundle.strip());
        product.env("JAVA_HOME", "/nonexistent");

        runQuickstart();
    }

    private Path install(String archive) {
        product.write("as-user", """
                #!/bin/sh
                cd home
                [ "$(id -u)" = 0 ] || exec ../link "$@"
                exec setpriv --reuid=65534 --regid=65534 --clear-groups ../link "$@"
                """);
        shell("""
                mkdir home unpacked
                (umask 077 && tar -xzf "$1" -C unpacked)
                mv unpacked/* 'my apps'
                ln -s 'my apps/bin/croniq' link
                chmod -R a-w 'my apps'
                chmod 755 . 'as-user'
                chmod 777 home
                """, archive);
        product.launcher(folder.resolve("as-user"))
                .env("HOME", folder.resolve("home").toString())
                .env("CRONIQ_RUNNER_DATA_DIR", null);
        return folder.resolve("my apps");
    }

    private void runQuickstart() {
        Program quickstart = product.start("quickstart").awaitOutput("Hello from");
        Program.Result plugins = product.run("plugins");
        Program.Result stopped = quickstart.stop();

        assertThat(plugins.ok()).contains("store-sqlite", "store-postgres");
        assertThat(stopped.ok()).doesNotContainIgnoringCase("warning");
        assertThat(stopped.err() + plugins.err()).isEmpty();
    }

    private String shell(String script, String... arguments) {
        ProcessBuilder shell = new ProcessBuilder("sh", "-ec", script, "sh").directory(folder.toFile());
        shell.command().addAll(List.of(arguments));
        shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return new Program(shell, folder.resolve("output")).finish().ok();
    }
}
