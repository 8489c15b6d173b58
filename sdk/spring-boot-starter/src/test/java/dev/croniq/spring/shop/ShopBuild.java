package dev.croniq.spring.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Builds a copy of {@code examples/shop} as its author would, but installs nothing into the user's repository. */
final class ShopBuild {
    static final Path CHECKOUT = Path.of(System.getProperty("croniq.checkout"));
    static final Path EXAMPLE = CHECKOUT.resolve("examples/shop");
    static final String VERSION = System.getProperty("croniq.version");

    /** So that the application has a Netty of its own. */
    private static final String NETTY =
            "<dependency><groupId>io.projectreactor.netty</groupId><artifactId>reactor-netty-http</artifactId></dependency>";

    private final Path folder;
    private final Path repository;

    /** Links to the user's repository for all but Croniq, which comes from this build. */
    ShopBuild(Path folder) throws IOException {
        this.folder = folder;
        repository = Files.createDirectories(folder.resolve("repository"));
        try (Stream<Path> groups = Files.list(Path.of(System.getProperty("croniq.repository")))) {
            for (Path group : groups.filter(each -> !each.endsWith("dev")).toList()) {
                Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
            }
        }
        install("parent", "pom", "pom.xml");
        install("bom", "pom", "sdk/bom/pom.xml");
        install("embedded", "pom", "kernel/embedded/target/reduced.pom");
        install("embedded", "jar", "kernel/embedded/target/croniq-embedded-%s.jar".formatted(VERSION));
        install("spring-boot-starter", "pom", "sdk/spring-boot-starter/pom.xml");
        install(
                "spring-boot-starter",
                "jar",
                "sdk/spring-boot-starter/target/croniq-spring-boot-starter-%s.jar".formatted(VERSION));
    }

    /** The fat jar. The shop's own tests run on the way. */
    Path under(String bootVersion) throws Exception {
        Path project = Files.createDirectories(folder.resolve(bootVersion));
        Files.writeString(
                project.resolve("pom.xml"),
                Files.readString(EXAMPLE.resolve("pom.xml"))
                        .replaceFirst("<version>.*</version>", "<version>" + bootVersion + "</version>")
                        .replace("\n  <dependencies>", "<dependencies>" + NETTY));
        Files.createSymbolicLink(project.resolve("src"), EXAMPLE.resolve("src"));
        ProcessBuilder maven = new ProcessBuilder(
                System.getProperty("croniq.maven"),
                "-B",
                "-Dmaven.repo.local=" + repository,
                "-DargLine=" + String.join(" ", Copy.QUICK_START),
                "package");
        maven.environment().merge("MAVEN_OPTS", String.join(" ", Copy.QUICK_START), (set, added) -> set + " " + added);
        assertThat(run(maven.directory(project.toFile()), project.resolve("build.log")))
                .contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0");
        return project.resolve("target/shop.jar");
    }

    /** The output of a program that has to succeed. It may have much to download. */
    static String run(ProcessBuilder program, Path log) throws Exception {
        Process process =
                program.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        try {
            boolean succeeded = process.waitFor(5, TimeUnit.MINUTES) && process.exitValue() == 0;
            String output = Files.readString(log);
            assertThat(succeeded).as("%s", output).isTrue();
            return output;
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private void install(String name, String type, String source) throws IOException {
        Path place = Files.createDirectories(
                repository.resolve("dev/croniq/croniq-" + name).resolve(VERSION));
        Files.copy(CHECKOUT.resolve(source), place.resolve("croniq-%s-%s.%s".formatted(name, VERSION, type)));
    }
}
