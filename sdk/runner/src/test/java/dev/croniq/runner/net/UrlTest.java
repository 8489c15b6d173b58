package dev.croniq.runner.net;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UrlTest {
    @ParameterizedTest
    @CsvSource({
        "http://my_app:8080/, my_app, 8080, /",
        "HTTPS://stack_web_1.local?a=b, stack_web_1.local, 443, /?a=b",
        "http://u:p@ss@1st_app/größe#top, 1st_app, 80, /gr%C3%B6%C3%9Fe",
        "http://[::1]:81/a, [::1], 81, /a"
    })
    void aWebAddressGivesItsParts(String text, String host, int port, String target) {
        assertThat(Url.web(text).orElseThrow())
                .extracting(Url::host, Url::webPort, Url::target)
                .containsExactly(host, port, target);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "my_app:8080",
                "ftp://a/",
                "http:///a",
                "http://a:65536",
                "http://a:b",
                "http://a b/",
                "http://a/%zz"
            })
    void anythingElseIsRefused(String text) {
        assertThat(Url.web(text)).isEmpty();
    }
}
