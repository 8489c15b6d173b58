package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class NoticesIT {
    private static final Pattern NOTICE = Pattern.compile("(?i).*(licen[cs]e|notice|copying)[^/]*(?<!\\.class)");

    @Test
    void aJarKeepsTheNoticesOfEveryLibraryInIt() throws IOException {
        List<String> libraries = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(path -> path.endsWith(".jar"))
                .toList();
        List<String> kept = new ArrayList<>();
        List<String> lost = new ArrayList<>();
        for (Path jar : shippedJars()) {
            for (String path : libraries) {
                try (ZipFile shipped = new ZipFile(jar.toFile());
                        ZipFile library = new ZipFile(path)) {
                    for (String notice : notices(library, shipped)) {
                        (text(shipped, notice).contains(text(library, notice)) ? kept : lost)
                                .add("%s of %s in %s".formatted(notice, path, jar.getFileName()));
                    }
                }
            }
        }

        assertThat(lost).as("the parent pom names the files to merge").isEmpty();
        assertThat(String.join("\n", kept)).contains("jackson-core", "micrometer", "postgresql", "sqlite-jdbc");
    }

    private static List<Path> shippedJars() throws IOException {
        try (Stream<Path> files = Files.walk(Product.DISTRIBUTION)) {
            return files.filter(file -> file.toString().endsWith(".jar")).toList();
        }
    }

    /** None unless the library is in the shipped jar. Our own shaded jars are no libraries. */
    private static List<String> notices(ZipFile library, ZipFile shipped) {
        List<String> names = library.stream().map(ZipEntry::getName).toList();
        List<String> classes = names.stream()
                .filter(name -> name.endsWith(".class") && !name.endsWith("module-info.class"))
                .toList();
        boolean isInside = !classes.isEmpty()
                && classes.stream().allMatch(name -> !name.startsWith("dev/croniq") && shipped.getEntry(name) != null);
        return isInside ? names.stream().filter(NOTICE.asMatchPredicate()).toList() : List.of();
    }

    private static String text(ZipFile jar, String name) throws IOException {
        ZipEntry entry = jar.getEntry(name);
        return entry == null ? "" : new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1);
    }
}
