package dev.croniq;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.croniq.plugin.Events;
import dev.croniq.plugin.PluginContext;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final List<String> SDKS = List.of(
            "croniq-runner-sdk",
            "croniq-plugin-sdk",
            "croniq-store-sql",
            "croniq-schedule",
            "croniq-croniqfile",
            "croniq-feature-sdk");
    private static final Path ROOT = Path.of("../..");
    private static final JavaClasses KERNEL = classesOf("kernel/core", "sdk/schedule");

    private static final String[] PURE = {"dev.croniq.schedule..", "dev.croniq.engine.."};

    @Test
    void noPackagesFormACycle() throws IOException {
        String[] modules = Stream.of(
                        files(ROOT.resolve("kernel"), 2),
                        files(ROOT.resolve("sdk"), 2),
                        files(ROOT.resolve("plugins"), 2))
                .flatMap(List::stream)
                .filter(file -> file.endsWith("pom.xml"))
                .map(pom -> ROOT.relativize(pom.getParent()).toString())
                .filter(module -> Files.isDirectory(ROOT.resolve(module + "/target/classes")))
                .toArray(String[]::new);
        assertThat(modules).contains("kernel/core", "sdk/plugin", "sdk/runner", "plugins/accounts");
        slices().matching("dev.(**)")
                .should()
                .beFreeOfCycles()
                // Released plugins import these from the SDK's base package, and yet they hand out what is built on it.
                .ignoreDependency(belongToAnyOf(PluginContext.class, Events.class), alwaysTrue())
                .check(classesOf(modules));
    }

    @Test
    void theEngineHasNoVertxAndNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                // It reads constant tables out of a library's jar.
                .and()
                .doNotHaveSimpleName("HolidayFiles")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "io.vertx..",
                                "io.netty..",
                                "java.io..",
                                "java.net..",
                                "java.nio.file..",
                                "java.nio.channels..")
                        .and(not(belongToAnyOf(IOException.class, UncheckedIOException.class, StringReader.class)))
                        .or(belongToAnyOf(Thread.class)))
                .check(KERNEL);
    }

    @Test
    void theEngineHasNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Clock.class, InstantSource.class)
                .orShould()
                .accessTargetWhere(describe(
                        "it reads the time",
                        access -> access.getTargetOwner().getPackageName().startsWith("java.")
                                && Set.of("now", "nanoTime", "currentTimeMillis")
                                        .contains(access.getName())))
                .check(KERNEL);
    }

    @Test
    void theKernelHoldsNoSql() throws IOException {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "java.sql..",
                                "javax.sql..",
                                "io.vertx.sqlclient..",
                                "io.vertx.jdbcclient..",
                                "org.sqlite..",
                                "org.postgresql..")
                        // The builder only hands it on to the store.
                        .and(not(belongToAnyOf(DataSource.class))))
                .check(classesOf("kernel/core", "kernel/launcher", "sdk/plugin", "sdk/feature", "sdk/schedule"));
        assertThat(files(ROOT.resolve("kernel/core/src/main"), Integer.MAX_VALUE))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(file)
                        .content()
                        .doesNotContainPattern("\\b(SELECT .+ FROM|INSERT INTO|DELETE FROM|CREATE TABLE)\\b"));
    }

    /** What is not among a module's dependencies cannot be compiled against. */
    @ParameterizedTest
    @ValueSource(strings = {"sdk", "plugins", "examples/plugin"})
    void pluginsAndSdksSeeOnlySdks(String folder) throws IOException {
        assertThat(files(ROOT.resolve(folder), 2))
                .filteredOn(file -> file.endsWith("pom.xml"))
                // The starter embeds the kernel, and the BOM names every artifact.
                .filteredOn(pom -> !pom.endsWith("spring-boot-starter/pom.xml") && !pom.endsWith("bom/pom.xml"))
                .isNotEmpty()
                .allSatisfy(
                        pom -> assertThat(ownDependencies(pom)).as("%s", pom).isSubsetOf(SDKS));
    }

    @Test
    void theCoreSeesNoPlugin() throws IOException {
        assertThat(ownDependencies(ROOT.resolve("kernel/core/pom.xml")))
                .isNotEmpty()
                .isSubsetOf(SDKS);
    }

    /** Croniq's modules that the main source is compiled against. */
    private static List<String> ownDependencies(Path pom) throws IOException {
        return Pattern.compile("(?s)<dependency>.*?<artifactId>(.*?)<.*?</dependency>")
                .matcher(Files.readString(pom))
                .results()
                .filter(dependency -> !dependency.group().contains("<scope>test</scope>"))
                .map(dependency -> dependency.group(1))
                .filter(name -> name.startsWith("croniq-"))
                .toList();
    }

    private static JavaClasses classesOf(String... modules) {
        return new ClassFileImporter()
                .importPaths(Stream.of(modules)
                        .map(module -> ROOT.resolve(module + "/target/classes"))
                        .toList());
    }

    private static List<Path> files(Path folder, int depth) throws IOException {
        try (Stream<Path> all = Files.walk(folder, depth)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}
