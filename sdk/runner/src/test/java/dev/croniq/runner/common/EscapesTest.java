package dev.croniq.runner.common;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EscapesTest {

    @Test
    void everyKindOfSequenceGoesAndTheTextStays() {
        assertThat(Escapes.strip("\033]0;title\007\033[?25l\033[38:5:9ma\033(B\033[m \0337b\0338\033Pq#0\033\\ [c]"))
                .isEqualTo("a b [c]");
    }

    @Test
    void aLinkToTheWebKeepsItsAddressOnce() {
        String link = "\033]8;;%s\033\\%s\033]8;;\007";
        assertThat(Escapes.strip(link.formatted("https://example.com/$1", "docs")))
                .isEqualTo("docs (https://example.com/$1)");
        assertThat(Escapes.strip(link.formatted("https://example.com", "https://example.com")))
                .isEqualTo("https://example.com");
        assertThat(Escapes.strip(link.formatted("file:///etc", "etc"))).isEqualTo("etc");
    }
}
