package dev.croniq.notify.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Position;
import dev.croniq.runner.net.Trust;
import io.vertx.ext.mail.StartTLSOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SmtpTest {
    private static final String FROM = "CRONIQ_SMTP_FROM";

    private static final Position HERE = new Position("Croniqfile", 1, 1);
    private static final Trust TRUST = Trust.from(Map.of());

    @Test
    void aUrlGivesTheServerAndTheLogin() {
        Smtp smtp = Smtp.of(
                List.of(),
                Map.of("CRONIQ_SMTP_URL", "smtps://me%40x.org:p%3Aw+@mail_relay/cron.example.com", FROM, "a@b.c"));

        assertThat(smtp)
                .isEqualTo(new Smtp(
                        "mail_relay",
                        465,
                        Smtp.Security.TLS,
                        new Mailbox("", "a@b.c", true),
                        "me@x.org",
                        "p:w+",
                        "cron.example.com"));
    }

    @ParameterizedTest
    @CsvSource({
        "smtp://h, , NONE, 25",
        "smtp://h:1025, , NONE, 1025",
        "smtp://h/?tls=required, none, STARTTLS, 587",
        "smtp://h?tls=opportunistic, , OPPORTUNISTIC, 587",
        "smtp://h, starttls, STARTTLS, 587",
        "smtps://h?tls=required, none, TLS, 465",
        "smtp://u:p@h:587, , STARTTLS, 587",
        "smtp://u:p@h?tls=opportunistic, , STARTTLS, 587",
        "smtp://u:p@localhost:1025, , NONE, 1025",
        "smtp://u:p@h?tls=none, , NONE, 25",
        "smtp://u:p@h:26, none, NONE, 26"
    })
    void aUrlIsPlainUnlessItAsksOrWouldExposeAPassword(String url, String setting, Smtp.Security security, int port) {
        Smtp smtp = Smtp.of(
                List.of(),
                Map.of("CRONIQ_SMTP_URL", url, FROM, "a@b.c", "CRONIQ_SMTP_SECURITY", setting == null ? "" : setting));

        assertThat(smtp.security()).isEqualTo(security);
        assertThat(smtp.config(TRUST).getPort()).isEqualTo(port);
    }

    @Test
    void theBlockWinsOverTheVariablesAndTheUrlOverBoth() {
        var host = new Directive("host", HERE, List.of(new Directive.Value("block", HERE, false)), null);
        List<Directive> blocks = List.of(new Directive("smtp", HERE, List.of(), List.of(host)));
        var variables = new HashMap<>(Map.of("CRONIQ_SMTP_HOST", "variable", "CRONIQ_SMTP_PORT", "26", FROM, "a@b.c"));

        assertThat(Smtp.of(blocks, variables))
                .extracting(Smtp::host, Smtp::port)
                .containsExactly("block", 26);
        variables.put("CRONIQ_SMTP_URL", "smtp://url:27");
        assertThat(Smtp.of(blocks, variables))
                .extracting(Smtp::host, Smtp::port)
                .containsExactly("url", 27);
    }

    @Test
    void withNoUrlMailIsEncryptedUnlessToldOtherwise() {
        assertThat(Smtp.of(List.of(), Map.of("CRONIQ_SMTP_HOST", "h", FROM, "a@b.c"))
                        .config(TRUST)
                        .getStarttls())
                .isEqualTo(StartTLSOptions.REQUIRED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Müller GmbH <a@example.com>  | =?UTF-8?B?TcO8bGxlciBHbWJI?= <a@example.com>
            Smith & Co. (ops) <a@b.c>    | "Smith & Co. (ops)" <a@b.c>
            "Smith, J <x@y>" <a@b.c>     | "Smith, J <x@y>" <a@b.c>
            a@b.c, "Smith, J" <root>,<d@e> | a@b.c;"Smith, J" <root@localhost>;d@e
            """)
    void aNameStaysANameInTheHeader(String text, String headers) {
        var to = new Directive("email", HERE, List.of(new Directive.Value(text, HERE, false)), null);

        assertThat(Mailbox.all(to)).extracting(Mailbox::header).containsExactly(headers.split(";"));
    }

    @ParameterizedTest
    @CsvSource({
        "PORT, x, CRONIQ_SMTP_PORT: 'x' is not allowed",
        "URL, smtp://u:hunter2 @h, CRONIQ_SMTP_URL is not like",
        "URL, smtp://u:hunter2@h?tls=yes, takes only tls=required",
        "FROM, 'A\nBcc: x <a@b.c>', CRONIQ_SMTP_FROM",
        "HOST, h, mail has no sender",
        "FROM, a@b.c, no mail server is set up"
    })
    void whatIsWrongOrMissingIsNamed(String name, String value, String message) {
        assertThatThrownBy(() -> Smtp.of(List.of(), Map.of("CRONIQ_SMTP_" + name, value)))
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }
}
