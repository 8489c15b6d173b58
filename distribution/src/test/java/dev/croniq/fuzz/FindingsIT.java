package dev.croniq.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.croniq.crontab.CrontabFuzz;
import dev.croniq.product.Product;
import dev.croniq.store.postgres.DatabaseUrlFuzz;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Replays the inputs that bin/fuzz starts from, among which is each that once showed a fault. */
class FindingsIT {
    @TestFactory
    Stream<DynamicTest> croniqfiles() throws IOException {
        return replay("croniqfile", CroniqfileFuzz::fuzzerTestOneInput);
    }

    @TestFactory
    Stream<DynamicTest> schedules() throws IOException {
        return replay("schedule", ScheduleFuzz::fuzzerTestOneInput);
    }

    @TestFactory
    Stream<DynamicTest> crontabs() throws IOException {
        return replay("crontab", CrontabFuzz::fuzzerTestOneInput);
    }

    @TestFactory
    Stream<DynamicTest> databaseUrls() throws IOException {
        return replay("database-url", DatabaseUrlFuzz::fuzzerTestOneInput);
    }

    private static Stream<DynamicTest> replay(String name, Consumer<byte[]> target) throws IOException {
        try (Stream<Path> files = Files.list(Product.CHECKOUT.resolve("distribution/src/test/fuzz/" + name))) {
            List<Path> inputs = files.sorted().toList();
            assertThat(inputs).isNotEmpty();
            return inputs.stream()
                    .map(file ->
                            dynamicTest(file.getFileName().toString(), () -> target.accept(Files.readAllBytes(file))));
        }
    }
}
