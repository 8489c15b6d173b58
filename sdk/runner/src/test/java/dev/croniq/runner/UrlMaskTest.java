package dev.croniq.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlMaskTest {
    private static final String URL =
            "https://robot:pa%24%24word@a.test/v1/T0AB/gr%C3%BCn?token=s3%2Fc+r%26t&k=xy&long=0123456789abcdefghijklmnopq";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Cannot GET /v1/T0AB/gr%C3%BCn?token=s3%2Fc+r%26t&k=xy | Cannot GET /v1/***/***?token=***&***
            bad token s3/c r&t in grün                 | bad token *** in ***
            <b>s3&#x2F;c+r&amp;t</b> gr&#252;n         | <b>***</b> ***
            {"t": "s3\\/c r\\u0026t", "p": "gr\\u00fcn"} | {"t": "***", "p": "***"}
            next=%3Ftoken%3Ds3%252fc%2Br%2526t         | next=%3Ftoken%3D***
            robot has no pa$$word                      | *** has no ***
            Basic cm9ib3Q6cGEkJHdvcmQ=                 | Basic ***
            0123456789abcdefghijklmnopq.               | ***.
            0123456789ab…                              | ***…
            a.test has no such token                   | a.test has no such token
            """)
    void eachPartIsFoundInAnySpelling(String answer, String shown) {
        assertThat(new UrlMask(URL, Mask.NONE.and(List.of(URL))).apply(answer)).isEqualTo(shown);
    }

    @Test
    void onlyThePartsThatComeFromASecretAreHidden() {
        String url = "https://a.test/reports?format=json&key=ab%2Bcd";

        assertThat(new UrlMask(url, Mask.NONE.and(List.of("ab%2Bcd"))).apply("reports json ab+cd"))
                .isEqualTo("reports json ***");
        assertThat(new UrlMask(url, Mask.NONE).apply("reports ab+cd")).isEqualTo("reports ab+cd");
    }
}
