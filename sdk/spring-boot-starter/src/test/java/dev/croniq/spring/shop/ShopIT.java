package dev.croniq.spring.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.croniq.store.postgres.PostgresServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example shop, built against the packaged artifacts under both versions of Spring Boot. */
@Tag("long")
class ShopIT {
    @TempDir
    static Path folder;

    private static Path boot3;
    private static Path boot4;

    private final List<Copy> all = new ArrayList<>();
    private final List<Copy> serving = new CopyOnWriteArrayList<>();
    private final Map<Integer, Integer> answers = new ConcurrentHashMap<>();
    private final AtomicInteger orders = new AtomicInteger();
    private final ScheduledExecutorService customers = Executors.newScheduledThreadPool(2);

    @BeforeAll
    static void build() throws Exception {
        ShopBuild build = new ShopBuild(folder);
        boot3 = build.under(System.getProperty("boot3.version"));
        boot4 = build.under(System.getProperty("boot4.version"));
    }

    @AfterEach
    void killWhatIsLeft() {
        customers.shutdownNow();
        all.forEach(Copy::kill);
    }

    @Test
    void everyCommittedOrderIsRemindedOfThroughARollingDeployAndAKill() throws Exception {
        try (PostgresServer postgres = PostgresServer.launch()) {
            postgres.sql(postgres.url("postgres"), "CREATE ROLE shop LOGIN PASSWORD 'shop'");
            postgres.sql(postgres.url("postgres"), "CREATE DATABASE shop OWNER shop");
            String database = "postgresql://127.0.0.1:" + postgres.port() + "/shop?user=shop&password=shop";
            // The shop's own script is not made for two first starts at once.
            postgres.sql(database, Files.readString(ShopBuild.EXAMPLE.resolve("src/main/resources/schema.sql")));
            List<String> settings = List.of(
                    "--spring.datasource.url=jdbc:" + database,
                    "--shop.remind-after=1s",
                    "--croniq.croniqfile="
                            + Files.writeString(folder.resolve("Croniqfile"), "pull_api { lease_ttl 5s }"));
            Function<String, List<String>> column =
                    sql -> postgres.sql(database, sql).lines().toList();

            List<Copy> old =
                    List.of(launch(boot3, settings, "0 0 18 * * 1-5"), launch(boot4, settings, "0 0 18 * * 1-5"));
            old.forEach(copy -> serving.add(copy.started()));
            var ordering = customers.scheduleWithFixedDelay(this::order, 0, 40, TimeUnit.MILLISECONDS);
            for (Copy copy : old) {
                assertThatItFitsIn(copy);
            }

            for (Copy copy : old) {
                serving.add(launch(copy.equals(old.get(0)) ? boot4 : boot3, settings, "0 0 19 * * 6")
                        .started());
                serving.remove(copy);
                copy.stop();
                assertThat(copy.log()).doesNotContain(" ERROR ");
            }
            patiently()
                    .untilAsserted(() -> assertThat(serving.get(0).askDashboard("/v1/schedules"))
                            .contains("0 0 19 * * SAT")
                            .doesNotContain("0 0 18"));

            Copy leader = patiently().until(this::leader, Optional::isPresent).orElseThrow();
            leader.kill();
            serving.remove(leader);
            int beforeTheKill = orders.get();
            patiently().until(() -> orders.get() > beforeTheKill + 40);
            ordering.cancel(false);
            customers.shutdown();
            assertThat(customers.awaitTermination(1, TimeUnit.MINUTES)).isTrue();

            List<String> committed = column.apply("SELECT id FROM orders ORDER BY 1");
            patiently()
                    .untilAsserted(() -> assertThat(column.apply("SELECT order_id FROM reminders ORDER BY 1"))
                            .isEqualTo(committed));
            assertThat(committed).containsAll(answered(200)).doesNotContainAnyElementsOf(answered(402));
            assertThat(answers.values()).containsOnly(200, 402);
            for (String declined : answered(402)) {
                assertThat(serving.get(0).status("/orders/" + declined + "/reminder"))
                        .isEqualTo(404);
            }
        }
    }

    @Test
    void theStarterBringsNoLibraryThatSpringWouldActOn() throws IOException {
        for (Path jar : List.of(boot3, boot4)) {
            assertThat(entries(jar))
                    .filteredOn(name -> name.startsWith("BOOT-INF/lib/"))
                    .anyMatch(name -> name.contains("croniq-embedded"))
                    .noneMatch(name -> name.matches(".*(vertx|xml|woodstox|pf4j|picocli|slf4j-jdk14|cron-utils).*"));
        }
        assertThat(entries(boot3)).noneMatch(name -> name.matches(".*/(netty-.*-4\\.2\\.|jackson-\\w+-3\\.).*"));
        assertThat(entries(boot4)).noneMatch(name -> name.matches(".*/jackson-(core|databind)-2\\..*"));
        assertThat(entries(ShopBuild.CHECKOUT.resolve(
                        "kernel/embedded/target/croniq-embedded-" + ShopBuild.VERSION + ".jar")))
                .allMatch(
                        name -> name.matches(
                                "dev/croniq/.*|META-INF/(croniq/|maven/|services/dev\\.croniq\\.|MANIFEST|[^/]*LICENSE|NOTICE).*"));
        assertThat(entries(ShopBuild.CHECKOUT.resolve(
                        "sdk/spring-boot-starter/target/croniq-spring-boot-starter-" + ShopBuild.VERSION + ".jar")))
                .contains("META-INF/spring-configuration-metadata.json");
    }

    @Test
    void plainEmbeddingWorksBesideTheLibrariesOfBoot3() throws Exception {
        Path libraries = Files.createDirectories(folder.resolve("libraries"));
        try (FileSystem jar = FileSystems.newFileSystem(boot3);
                Stream<Path> inside = Files.list(jar.getPath("BOOT-INF/lib"))) {
            for (Path library : inside.filter(each -> !each.toString().contains("croniq-spring"))
                    .toList()) {
                Files.copy(library, libraries.resolve(library.getFileName().toString()));
            }
        }
        Path program = Files.writeString(folder.resolve("Plain.java"), """
                import dev.croniq.Croniq;
                import java.nio.file.*;
                import reactor.netty.http.client.HttpClient;

                class Plain {
                    public static void main(String[] args) throws Exception {
                        int metrics;
                        try (var free = new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress())) {
                            metrics = free.getLocalPort();
                        }
                        Path file = Files.writeString(Path.of("Holidays"), "calendar open { exclude holidays JP }");
                        try (Croniq croniq = Croniq.builder()
                                .croniqfile(file)
                                .listen("127.0.0.1:0")
                                .metrics("127.0.0.1:" + metrics)
                                .clock(() -> java.time.Instant.parse("2030-12-31T12:00:00Z"))
                                .job("shop:open", "0 9 * * * { calendar open }", job -> {})
                                .start()) {
                            System.out.println(dev.croniq.runner.PayloadMapper.standard().write(java.time.Instant.EPOCH));
                            System.out.println("next " + croniq.entry("shop:open").orElseThrow().next());
                            for (String url : new String[] {croniq.url() + "/", "http://127.0.0.1:" + metrics + "/metrics"}) {
                                System.out.println(HttpClient.create().get().uri(url).responseContent().aggregate().asString().block());
                            }
                        }
                    }
                }""");
        ProcessBuilder java = new ProcessBuilder(
                Copy.JAVA, "-XX:TieredStopAtLevel=1", "-cp", libraries + File.separator + "*", program.toString());

        assertThat(ShopBuild.run(java.directory(folder.toFile()), folder.resolve("plain.log")))
                .contains(
                        "1970-01-01T00:00:00Z",
                        "next Optional[2031-01-02T09:00:00Z]",
                        "<title>Croniq",
                        "croniq_runners_total{status=\"online\"}");
    }

    private void assertThatItFitsIn(Copy copy) throws Exception {
        patiently()
                .untilAsserted(() -> assertThat(copy.get("/actuator/prometheus"))
                        .contains("croniq_up 1", "croniq_queue_depth")
                        .containsPattern(
                                "croniq_job_run_seconds_count\\{.*job_key=\"order:remind\",outcome=\"success\""));
        assertThat(copy.get("/actuator/health")).containsPattern("\"croniq\":\\{.{0,30}\"role\":\"(leader|standby)\"");
        assertThat(copy.get("/orders/1/reminder")).startsWith("{").contains("\"item\":\"teapot\"");
        assertThat(copy.askDashboard("/")).contains("<title>Croniq");
        assertThat(copy.log())
                .containsPattern("order:remind order-\\d+ croniq.job.order.remind +: Reminded of the teapot");
    }

    private Copy launch(Path jar, List<String> settings, String report) throws IOException {
        Copy copy = new Copy(
                jar,
                folder,
                Stream.concat(settings.stream(), Stream.of("--shop.report=" + report))
                        .toList());
        all.add(copy);
        return copy;
    }

    private void order() {
        int id = orders.incrementAndGet();
        List<Copy> copies = List.copyOf(serving);
        String order =
                "{\"id\": %d, \"item\": \"teapot\", \"card\": \"%s\"}".formatted(id, id % 3 == 0 ? "declined" : "good");
        try {
            answers.put(id, copies.get(id % copies.size()).post("/orders", order));
        } catch (IOException cutOff) {
            // Only the database knows what became of it.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private List<String> answered(int status) {
        return answers.keySet().stream()
                .filter(id -> answers.get(id) == status)
                .map(String::valueOf)
                .toList();
    }

    private Optional<Copy> leader() throws Exception {
        for (Copy copy : serving) {
            if (copy.get("/actuator/health").contains("leader")) {
                return Optional.of(copy);
            }
        }
        return Optional.empty();
    }

    private static List<String> entries(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream()
                    .filter(entry -> !entry.isDirectory())
                    .map(ZipEntry::getName)
                    .toList();
        }
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(90)).pollInterval(Duration.ofMillis(300));
    }
}
