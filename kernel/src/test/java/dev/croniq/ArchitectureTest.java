package dev.croniq;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final JavaClasses KERNEL = new ClassFileImporter().importPath("target/classes");

    /** The root package wires the parts together, and the command line starts it. */
    private static final List<String> ORDER = Stream.of(
                    ".schedule..",
                    ".croniqfile..",
                    ".engine..",
                    ".runtime..",
                    ".auth..",
                    ".http..",
                    ".metrics..",
                    ".cluster..",
                    ".embedded..",
                    "",
                    ".cli..")
            .map("dev.croniq"::concat)
            .toList();

    private static final String[] PURE = {"dev.croniq.schedule..", "dev.croniq.engine.."};

    @Test
    void eachPackageSeesOnlyTheSdksAndThePackagesBeforeItAndSoNoPlugin() {
        classes().should().resideInAnyPackage(ORDER.toArray(String[]::new)).check(KERNEL);
        for (int at = 0; at < ORDER.size(); at++) {
            String[] visible = Stream.concat(
                            ORDER.stream().limit(at + 1L), Stream.of("dev.croniq.plugin..", "dev.croniq.runner.."))
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage(ORDER.get(at))
                    .should()
                    .dependOnClassesThat(resideInAnyPackage("dev.croniq..").and(not(resideInAnyPackage(visible))))
                    .check(KERNEL);
        }
    }

    @Test
    void theEngineHasNoVertxAndNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "io.vertx..",
                                "io.netty..",
                                "java.io..",
                                "java.net..",
                                "java.nio.file..",
                                "java.nio.channels..")
                        .and(not(belongToAnyOf(IOException.class, UncheckedIOException.class)))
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
                        .and(not(belongToAnyOf(SQLException.class))))
                .check(KERNEL);
        assertThat(files(Path.of("src/main"), Integer.MAX_VALUE))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(file)
                        .content()
                        .doesNotContainPattern("\\b(SELECT .+ FROM|INSERT INTO|DELETE FROM|CREATE TABLE)\\b"));
    }

    /** What is not among a module's dependencies cannot be compiled against. */
    @ParameterizedTest
    @ValueSource(strings = {"../sdk", "../plugins", "../examples/plugin"})
    void pluginsAndSdksDoNotSeeTheKernel(String folder) throws IOException {
        assertThat(files(Path.of(folder), 2))
                .filteredOn(file -> file.endsWith("pom.xml"))
                .isNotEmpty()
                .allSatisfy(pom -> assertThat(pom).content().doesNotContain("croniq-kernel", "croniq-distribution"));
    }

    private static List<Path> files(Path folder, int depth) throws IOException {
        try (Stream<Path> all = Files.walk(folder, depth)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}
