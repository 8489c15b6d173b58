package dev.croniq.notify.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.ext.mail.StartTLSOptions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SmtpTest {
    private static final String FROM = "CRONIQ_SMTP_FROM";

    @Test
    void aUrlGivesTheServerAndTheLogin() {
        Smtp smtp = Smtp.of(
                List.of(), Map.of("CRONIQ_SMTP_URL", "smtps://me%40x.org:p%3Aw@mail.example.com", FROM, "a@b.c"));

        assertThat(smtp).isEqualTo(new Smtp("mail.example.com", null, Smtp.Security.TLS, "a@b.c", "me@x.org", "p:w"));
        assertThat(smtp.config().getPort()).isEqualTo(465);
    }

    @Test
    void mailIsEncryptedUnlessToldOtherwise() {
        assertThat(Smtp.of(List.of(), Map.of("CRONIQ_SMTP_HOST", "h", FROM, "a@b.c"))
                        .config()
                        .getStarttls())
                .isEqualTo(StartTLSOptions.REQUIRED);
    }

    @ParameterizedTest
    @CsvSource({
        "PORT, x, CRONIQ_SMTP_PORT: 'x' is not allowed",
        "URL, smtp://u:hunter2 @h, CRONIQ_SMTP_URL is not like",
        "HOST, h, mail has no sender",
        "FROM, a@b.c, no mail server is set up"
    })
    void whatIsWrongOrMissingIsNamed(String name, String value, String message) {
        assertThatThrownBy(() -> Smtp.of(List.of(), Map.of("CRONIQ_SMTP_" + name, value)))
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }
}
