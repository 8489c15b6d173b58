package dev.croniq.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BomTest {
    @Test
    void itNamesEveryLibraryOfOursAndNothingElse() throws IOException {
        Set<String> modules = new HashSet<>();
        for (String folder : List.of("sdk", "kernel", "plugins")) {
            try (Stream<Path> each = Files.list(Path.of("../..", folder))) {
                for (Path pom : each.map(module -> module.resolve("pom.xml"))
                        .filter(Files::exists)
                        .toList()) {
                    modules.add(artifacts(pom).get(1));
                }
            }
        }
        modules.remove("croniq-launcher");

        assertThat(artifacts(Path.of("../bom/pom.xml")))
                .filteredOn(name -> !name.equals("croniq-bom") && !name.endsWith("-plugin"))
                .containsExactlyInAnyOrderElementsOf(modules);
    }

    private static List<String> artifacts(Path pom) throws IOException {
        return Pattern.compile("<artifactId>(.*?)<")
                .matcher(Files.readString(pom))
                .results()
                .map(name -> name.group(1))
                .toList();
    }
}
