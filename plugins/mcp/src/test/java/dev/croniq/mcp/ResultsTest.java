package dev.croniq.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ResultsTest {
    static Stream<Object> oversized() {
        String huge = "🎉\"".repeat(100_000);
        Map<String, String> wide =
                IntStream.range(0, 20_000).boxed().collect(Collectors.toMap(i -> "key" + i, i -> ""));
        return Stream.of(
                huge,
                List.of(huge),
                List.of(List.of(huge, huge)),
                wide,
                Map.of(huge, 1),
                Collections.nCopies(100_000, 7));
    }

    @ParameterizedTest(name = "shape {index}")
    @MethodSource("oversized")
    void aResultOfAnyShapeIsCutToSizeAndKeepsItsSmallMembers(Object large) {
        ObjectNode result = Results.of(Map.of("id", "kept", "large", large));

        assertThat(Json.write(result)).hasSizeLessThanOrEqualTo(Results.MOST_CHARS);
        assertThat(StandardCharsets.UTF_8.newEncoder().canEncode(result.toString()))
                .isTrue();
        assertThat(result.path("id").asText()).isEqualTo("kept");
        assertThat(result.has(Results.TRUNCATED)).isTrue();
    }
}
