package dev.croniq.product;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Builds a copy of {@code examples/plugin} as its author would, but installs nothing into the user's repository. */
final class ExampleBuild {
    private static final String VERSION = System.getProperty("croniq.version");

    private ExampleBuild() {}

    static Path jar(Path folder) throws IOException {
        Path example = Product.CHECKOUT.resolve("examples/plugin");
        Path project = Files.createDirectories(folder.resolve("project"));
        Files.copy(example.resolve("pom.xml"), project.resolve("pom.xml"));
        Files.createSymbolicLink(project.resolve("src"), example.resolve("src"));

        ProcessBuilder maven = new ProcessBuilder(
                        System.getProperty("croniq.maven"),
                        "-B",
                        "-q",
                        "-Dmaven.repo.local=" + repository(folder.resolve("repository")),
                        "package")
                .directory(project.toFile());
        maven.environment().merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (set, added) -> set + " " + added);
        Program build = new Program(maven, folder.resolve("output"));
        try {
            build.finish().ok();
        } finally {
            build.killWithChildren();
        }
        return project.resolve("target/journal.jar");
    }

    /** Links to the user's repository for all but Croniq, whose SDK comes from this build. */
    private static Path repository(Path own) throws IOException {
        Path croniq = Files.createDirectories(own.resolve("dev/croniq"));
        try (Stream<Path> groups = Files.list(Path.of(System.getProperty("croniq.repository")))) {
            for (Path group : groups.filter(each -> !each.endsWith("dev")).toList()) {
                Files.createSymbolicLink(own.resolve(group.getFileName()), group);
            }
        }
        install(croniq, "croniq-parent", "pom", "pom.xml");
        install(croniq, "croniq-runner-sdk", "pom", "sdk/runner/pom.xml");
        install(croniq, "croniq-runner-sdk", "jar", "sdk/runner/target/croniq-runner-sdk-%s.jar".formatted(VERSION));
        install(croniq, "croniq-plugin-sdk", "pom", "sdk/plugin/pom.xml");
        install(croniq, "croniq-plugin-sdk", "jar", "sdk/plugin/target/croniq-plugin-sdk-%s.jar".formatted(VERSION));
        return own;
    }

    private static void install(Path group, String artifact, String type, String source) throws IOException {
        Path folder = Files.createDirectories(group.resolve(artifact).resolve(VERSION));
        Files.copy(Product.CHECKOUT.resolve(source), folder.resolve("%s-%s.%s".formatted(artifact, VERSION, type)));
    }
}
