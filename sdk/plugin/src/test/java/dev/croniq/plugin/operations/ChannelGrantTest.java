package dev.croniq.plugin.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Position;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChannelGrantTest {

    private static boolean grants(String glob, String url) {
        Position place = new Position("test", 1, 1);
        Directive target = new Directive("webhook", place, List.of(new Directive.Value(url, place, false)), null);
        return new Grant(List.of(), List.of(), List.of(), List.of(), List.of("webhook:" + glob))
                .hasChannel(new Channel("own", target, List.of()));
    }

    @Test
    void aUrlCannotStepOutOfItsGrantedPath() {
        for (String path : List.of(
                "../billing",
                "%2e%2E/billing",
                ".%2e/billing",
                "a%2f..%2f..%2fbilling",
                "%252e%252e/b",
                "..;/b",
                "a\\..\\..\\b")) {
            assertThat(grants("http://127.0.0.1/shop/*", "http://127.0.0.1/shop/" + path))
                    .as(path)
                    .isFalse();
        }
        assertThat(grants("http://127.0.0.1/shop/*", "http://127.0.0.1/shop/a..b/hook?next=/../x"))
                .isTrue();
    }

    @Test
    void aWildcardInTheHostStaysInTheHost() {
        assertThat(grants("https://*.shop.invalid/*", "https://other.invalid/.shop.invalid/"))
                .isFalse();
        assertThat(grants("https://*.shop.invalid/*", "https://other.invalid?.shop.invalid/"))
                .isFalse();
        assertThat(grants("https://shop.invalid:*", "https://shop.invalid:x@other.invalid/"))
                .isFalse();
        assertThat(grants("https://*.shop.invalid/*", "https://chat.shop.invalid/hook"))
                .isTrue();
        assertThat(grants("https://*", "https://me:pw@chat.shop.invalid/hook")).isTrue();
        assertThat(grants("*", "https://chat.shop.invalid/hook")).isTrue();
    }
}
