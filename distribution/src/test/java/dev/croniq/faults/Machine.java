package dev.croniq.faults;

import dev.croniq.plugin.Json;
import dev.croniq.product.Product;
import dev.croniq.product.Program;
import dev.croniq.store.postgres.Cable;
import java.io.File;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One server or runner, which can be started again after it was killed. */
final class Machine implements AutoCloseable {
    final String name;
    final Product product;
    final List<Cable> cables = new ArrayList<>();
    private Supplier<Program> launch;
    Program program;
    boolean pooled;

    Machine(String name, Path folder) {
        this.name = name;
        product = new Product(folder.resolve(name));
        product.write("name", name);
    }

    Cable cableTo(int port) {
        Cable cable = new Cable(port);
        cables.add(cable);
        return cable;
    }

    Machine runs(String... arguments) {
        launch = () -> product.start(arguments);
        return this;
    }

    /** A class of this suite, on top of the packaged jar. */
    Machine runs(Class<?> main, String... arguments) {
        try {
            Path classes = Path.of(
                    main.getProtectionDomain().getCodeSource().getLocation().toURI());
            product.launcher(Path.of(System.getProperty("java.home"), "bin", "java"));
            String classPath = Product.DISTRIBUTION.resolve("croniq.jar") + File.pathSeparator + classes;
            return runs(Stream.concat(
                            Stream.of(
                                    "-XX:+UseSerialGC",
                                    "-XX:TieredStopAtLevel=1",
                                    "-XX:-UsePerfData",
                                    "-Xmx256m",
                                    "-cp",
                                    classPath,
                                    main.getName()),
                            Stream.of(arguments))
                    .toArray(String[]::new));
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    void start() {
        program = launch.get();
    }

    /** What a server's {@code /ready} says: leader, standby, or nothing if it is not ready. */
    String role() {
        try {
            var connection = (HttpURLConnection)
                    URI.create(product.url() + "/ready").toURL().openConnection();
            connection.setReadTimeout(1000);
            return connection.getResponseCode() == 200
                    ? Json.MAPPER
                            .readTree(connection.getInputStream())
                            .path("role")
                            .asText()
                    : "";
        } catch (IOException away) {
            return "";
        }
    }

    @Override
    public void close() throws IOException {
        product.close();
        for (Cable cable : cables) {
            cable.close();
        }
    }
}
