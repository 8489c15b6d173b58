package dev.croniq.runner.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxiesTest {
    private static String choice(Map<String, String> environment, String url) {
        return new Proxies(environment)
                .choose(Url.web(url).orElseThrow())
                .map(Url::origin)
                .orElse("direct");
    }

    @Test
    void eachSchemeHasItsVariableAndLowerCaseWins() {
        var environment = Map.of(
                "HTTPS_PROXY",
                "http://upper:1",
                "https_proxy",
                "lower:2",
                "http_proxy",
                " ",
                "HTTP_PROXY",
                "http://my_proxy:3/");

        assertThat(choice(environment, "https://a.test")).isEqualTo("http://lower:2");
        assertThat(choice(environment, "http://a.test")).isEqualTo("http://my_proxy:3");
        assertThat(choice(Map.of("HTTP_PROXY", "p:1"), "https://a.test")).isEqualTo("direct");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *                        | a.test         | true
            a.test                   | A.Test.        | true
            a.test                   | b.a.test       | true
            a.test                   | ba.test        | false
            .a.test                  | a.test         | true
            *.a.test                 | b.a.test       | true
            ', x.test,, my_app y'    | my_app:8080    | true
            ','                      | a.test         | false
            a.test:8080              | a.test:8080    | true
            a.test:8080              | a.test         | false
            192.0.2.1                | 192.0.2.1      | true
            2.1                      | 192.0.2.1      | false
            192.0.2.0/25             | 192.0.2.127    | true
            192.0.2.0/25             | 192.0.2.128    | false
            192.0.2.0/99 ::/0        | 192.0.2.1      | false
            192.0.2.0/24             | a.test         | false
            2001:db8::/32            | [2001:db8::5]  | true
            2001:db8:0::5            | [2001:db8::5]  | true
            [2001:db8::5]:80         | [2001:db8::5]  | true
            x                        | localhost:4000 | true
            x                        | 127.0.0.1      | true
            """)
    void noProxyTakesTheUsualForms(String noProxy, String host, boolean direct) {
        assertThat(choice(Map.of("HTTP_PROXY", "p:1", "no_proxy", noProxy), "http://" + host))
                .isEqualTo(direct ? "direct" : "http://p:1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"socks5://u:hunter2@p:1", "http://u:hunter2#@p:1", "http://u:12/hunter2@p"})
    void aFaultyVariableIsNamedAndNotQuoted(String value) {
        assertThatThrownBy(() -> choice(Map.of("HTTP_PROXY", value), "http://a.test"))
                .hasMessageStartingWith("HTTP_PROXY is not like")
                .hasMessageNotContaining("hunter2");
    }
}
