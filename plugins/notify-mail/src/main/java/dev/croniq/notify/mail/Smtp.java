package dev.croniq.notify.mail;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.Environment;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveException;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Position;
import dev.croniq.plugin.language.Problems;
import io.soabase.recordbuilder.core.RecordBuilder;
import io.vertx.ext.mail.LoginOption;
import io.vertx.ext.mail.MailConfig;
import io.vertx.ext.mail.StartTLSOptions;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How to reach the mail server. The environment wins over the {@code smtp} block. */
@RecordBuilder
record Smtp(
        @Nullable String host,
        @Nullable Integer port,
        Security security,
        @Nullable String from,
        @Nullable String username,
        @Nullable String password)
        implements SmtpBuilder.With {

    enum Security {
        STARTTLS,
        TLS,
        NONE
    }

    static final String BLOCK = "smtp";
    static final Smtp UNSET = new Smtp(null, null, Security.STARTTLS, null, null, null);

    static final DirectiveTable<Smtp> DIRECTIVES = DirectiveTable.<Smtp>of(BLOCK)
            .on("host", (smtp, d) -> smtp.withHost(d.text()))
            .on("port", (smtp, d) -> smtp.withPort(d.value().integer(1, 65_535)))
            .on("security", (smtp, d) -> smtp.withSecurity(d.oneOf(Security.class)))
            .on("from", (smtp, d) -> smtp.withFrom(Addresses.checked(d.value(), d.text())))
            .on("username", (smtp, d) -> smtp.withUsername(d.text()))
            .on("password", (smtp, d) -> smtp.withPassword(password(d)));

    private static final String PREFIX = "CRONIQ_SMTP_";

    /** @throws SetupException if a variable is wrong, or there is no host or sender */
    static Smtp of(List<Directive> blocks, Map<String, String> environment) {
        Smtp smtp = UNSET;
        for (Directive block : blocks) {
            if (block.keyword().equals(BLOCK)) {
                smtp = DIRECTIVES.read(block.children(), smtp, Problems.STRICT);
            }
        }
        smtp = variable(environment, "URL").map(smtp::withUrl).orElse(smtp);
        for (String name : List.of("HOST", "PORT", "SECURITY", "FROM", "USERNAME", "PASSWORD")) {
            Smtp before = smtp;
            smtp = variable(environment, name)
                    .map(value -> before.withVariable(name, value))
                    .orElse(before);
        }
        if (smtp.host == null) {
            throw new SetupException("no mail server is set up; add smtp { host HOST; from ADDRESS }, or set "
                    + "CRONIQ_SMTP_URL and CRONIQ_SMTP_FROM");
        }
        if (smtp.from == null) {
            throw new SetupException(
                    "mail has no sender; add 'from ADDRESS' to the smtp block, or set CRONIQ_SMTP_FROM");
        }
        return smtp;
    }

    MailConfig config() {
        return new MailConfig()
                .setHostname(host)
                .setPort(requireNonNullElse(port, security == Security.TLS ? 465 : 587))
                .setSsl(security == Security.TLS)
                .setStarttls(security == Security.STARTTLS ? StartTLSOptions.REQUIRED : StartTLSOptions.DISABLED)
                .setHostnameVerificationAlgorithm("HTTPS")
                .setLogin(username == null ? LoginOption.DISABLED : LoginOption.REQUIRED)
                .setUsername(username)
                .setPassword(password)
                // One mistyped address must not keep the alert from the others.
                .setAllowRcptErrors(true)
                .setKeepAlive(false);
    }

    @Override
    public String toString() {
        return "Smtp[" + host + "]";
    }

    /** Reads the variable as the directive of its name, so that both are checked alike. */
    private Smtp withVariable(String name, String text) {
        Position place = new Position(PREFIX + name, 0, 0);
        try {
            return DIRECTIVES.read(
                    List.of(new Directive(name, place, List.of(new Directive.Value(text, place, true)), null)),
                    this,
                    Problems.STRICT);
        } catch (DirectiveException e) {
            throw new SetupException("%s: %s; %s".formatted(place.file(), e.reason(), e.suggestion()), e);
        }
    }

    private Smtp withUrl(String text) {
        SetupException refusal =
                new SetupException("CRONIQ_SMTP_URL is not like smtp://USER:PASSWORD@HOST:587 or smtps://HOST");
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException quotesThePassword) {
            throw refusal;
        }
        boolean tls = "smtps".equalsIgnoreCase(url.getScheme());
        if (url.getHost() == null || !(tls || "smtp".equalsIgnoreCase(url.getScheme()))) {
            throw refusal;
        }
        SmtpBuilder smtp = with().host(url.getHost())
                .port(url.getPort() < 0 ? null : url.getPort())
                .security(tls ? Security.TLS : security);
        if (url.getUserInfo() != null) {
            String[] login = url.getUserInfo().split(":", 2);
            smtp.username(login[0]).password(login.length == 2 ? login[1] : password);
        }
        return smtp.build();
    }

    private static Optional<String> variable(Map<String, String> environment, String name) {
        return new Environment(environment).secret(PREFIX + name);
    }

    private static String password(Directive directive) {
        if (!directive.value().external()) {
            throw directive.error(
                    "a password that is written out would be stored with the Croniqfile",
                    "write {env.NAME} or {file./path}, or set CRONIQ_SMTP_PASSWORD");
        }
        return directive.text();
    }
}
