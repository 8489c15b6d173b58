package dev.croniq;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.Texts;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextsTest {
    @ParameterizedTest
    @CsvSource({"abcd, 4, abcd", "abcde, 4, abc…", "ab😀cd, 4, ab…", "a😀cd, 4, a😀…", "😀a, 1, …"})
    void aCutKeepsToTheLimitAndSplitsNoCharacter(String text, int limit, String cut) {
        assertThat(Texts.cut(text, limit)).isEqualTo(cut);
    }
}
