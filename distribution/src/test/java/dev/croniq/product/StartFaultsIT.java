package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;

/** Each fault ends in one clear line, an exit code that is not zero, and no stack trace. */
class StartFaultsIT extends WithProduct {
    private static void assertOneLine(Program.Result result, String... words) {
        assertThat(result.err())
                .hasLineCount(1)
                .startsWith("error: ")
                .contains(words)
                .doesNotContain("Exception");
        assertThat(result.out()).isEmpty();
        assertThat(result.exit()).isEqualTo(1);
    }

    @Test
    void aSecondServerOnTheSameDataFolderAndARunnerWithAWrongKey() {
        product.server();

        assertOneLine(product.run("server", "--listen", "127.0.0.1:0"), "croniq.db");
        Program.Result runner = product.run("runner", "--api-key", "croniq_wrong");
        assertThat(runner.err())
                .contains("error: the server turned this runner away")
                .doesNotContain("\tat ");
        assertThat(runner.exit()).isEqualTo(1);
    }

    @Test
    void aPortInUse() throws IOException {
        // A server that did start would warn of the missing zone, and that nobody can sign in.
        product.env("CRONIQ_API_KEY", null).env("CRONIQ_API_KEY_SCOPES", null);
        product.write("Croniqfile", "job a:b { every day at 02:00 }");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + taken.getLocalPort();
            assertOneLine(product.run("server", "-l", address), address, "in use");
        }
    }

    @Test
    void aDataFolderThatCannotBeWritten() {
        // Permissions would not stop root.
        product.write("file", "");
        assertOneLine(product.run("server", "-d", "file/data"), "file/data");
    }

    @Test
    void aBrokenOrMissingCroniqfile() {
        product.write("Croniqfile", "job a:b {\n  evry 5 minutes\n}\n");

        assertOneLine(product.run("server"), "Croniqfile:2:3:", "evry");
        assertOneLine(product.run("server", "--config", "Elsewhere"), "Elsewhere");
        Program.Result doctor = product.launcher(Product.DISTRIBUTION.resolve("bin/croniq-server"))
                .run("doctor");
        assertThat(doctor.out()).contains("critical", "Croniqfile:2:3:");
        assertThat(doctor.exit()).isEqualTo(1);
    }

    @Test
    void aDamagedPlugin() throws IOException {
        Files.writeString(product.ownPlugins().resolve("half-copied.jar"), "PK");

        assertOneLine(product.run("server"), "half-copied.jar");
        // This one needs no plugin, and loads none.
        product.run("convert", "@daily").ok();
    }

    @Test
    void aPluginForAnotherVersion() throws IOException {
        Manifest manifest = new Manifest();
        Map.of(
                        "Manifest-Version",
                        "1.0",
                        "Plugin-Id",
                        "from-the-future",
                        "Plugin-Version",
                        "1.0.0",
                        "Plugin-Requires",
                        "99.0.0")
                .forEach(manifest.getMainAttributes()::putValue);
        new JarOutputStream(Files.newOutputStream(product.ownPlugins().resolve("future.jar")), manifest).close();

        assertOneLine(product.run("server"), "from-the-future", "99.0.0");
    }
}
