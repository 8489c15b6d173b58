package dev.croniq.notify.mail;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.Environment;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveException;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Position;
import dev.croniq.plugin.language.Problems;
import dev.croniq.runner.net.Trust;
import dev.croniq.runner.net.Url;
import io.soabase.recordbuilder.core.RecordBuilder;
import io.vertx.core.net.TrustOptions;
import io.vertx.ext.mail.LoginOption;
import io.vertx.ext.mail.MailConfig;
import io.vertx.ext.mail.StartTLSOptions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How to reach the mail server. {@code CRONIQ_SMTP_URL} wins over the {@code smtp} block, and that over the other
 * variables.
 *
 * @param ownName the name with which we greet the server
 */
@RecordBuilder
record Smtp(
        @Nullable String host,
        @Nullable Integer port,
        @Nullable Security security,
        @Nullable Mailbox from,
        @Nullable String username,
        @Nullable String password,
        @Nullable String ownName)
        implements SmtpBuilder.With {

    enum Security {
        STARTTLS,
        TLS,
        NONE,
        /** STARTTLS if the server offers it. Only a URL can ask for it. */
        OPPORTUNISTIC
    }

    static final String BLOCK = "smtp";
    static final Smtp UNSET = new Smtp(null, null, null, null, null, null, null);

    static final DirectiveTable<Smtp> DIRECTIVES = DirectiveTable.<Smtp>of(BLOCK)
            .on("host", (smtp, d) -> smtp.withHost(d.text()))
            .on("port", (smtp, d) -> smtp.withPort(d.value().integer(1, 65_535)))
            .on("security", (smtp, d) -> smtp.withSecurity(security(d)))
            .on("from", (smtp, d) -> smtp.withFrom(Mailbox.of(d.value(), d.text())))
            .on("username", (smtp, d) -> smtp.withUsername(d.text()))
            .on("password", (smtp, d) -> smtp.withPassword(password(d)));

    private static final String PREFIX = "CRONIQ_SMTP_";

    /** @throws SetupException if a variable is wrong, or there is no host or sender */
    static Smtp of(List<Directive> blocks, Map<String, String> environment) {
        Smtp smtp = UNSET;
        for (String name : List.of("HOST", "PORT", "SECURITY", "FROM", "USERNAME", "PASSWORD")) {
            Smtp before = smtp;
            smtp = variable(environment, name)
                    .map(value -> before.withVariable(name, value))
                    .orElse(before);
        }
        for (Directive block : blocks) {
            if (block.keyword().equals(BLOCK)) {
                smtp = DIRECTIVES.read(block.children(), smtp, Problems.STRICT);
            }
        }
        smtp = variable(environment, "URL").map(smtp::withUrl).orElse(smtp);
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

    /**
     * The host name is checked only because no algorithm for that is set: given one, Vert.x's mail client turns the
     * check off. It sets one itself, so each client needs a new config.
     */
    MailConfig config(Trust trust) {
        Security chosen = requireNonNullElse(security, Security.STARTTLS);
        MailConfig config = new MailConfig();
        if (chosen != Security.NONE) {
            config.setTrustOptions(TrustOptions.wrap(trust.managers()));
        }
        return config.setHostname(host)
                .setPort(requireNonNullElse(port, chosen == Security.TLS ? 465 : 587))
                .setSsl(chosen == Security.TLS)
                .setStarttls(
                        switch (chosen) {
                            case STARTTLS -> StartTLSOptions.REQUIRED;
                            case OPPORTUNISTIC -> StartTLSOptions.OPTIONAL;
                            case TLS, NONE -> StartTLSOptions.DISABLED;
                        })
                .setOwnHostname(ownName)
                .setLogin(username == null ? LoginOption.DISABLED : LoginOption.REQUIRED)
                .setUsername(username)
                .setPassword(password)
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
        Url url = Url.parse(text.strip())
                .filter(parsed ->
                        parsed.scheme().matches("smtps?") && parsed.path().matches("/?[\\w.-]*/?"))
                .orElseThrow(() -> new SetupException(
                        "CRONIQ_SMTP_URL is not like smtp://USER:PASSWORD@HOST:587?tls=required or smtps://HOST"));
        String login = url.user().orElse(username);
        Security asked = securityOf(url);
        // Unless it is asked for in so many words, no password crosses a network in the clear.
        boolean exposed = login != null && !Url.isLoopback(url.host());
        Security chosen = requireNonNullElse(asked, exposed ? Security.STARTTLS : Security.NONE);
        int usualPort = asked == null || asked == Security.NONE ? 25 : asked == Security.TLS ? 465 : 587;
        String name = url.path().replace("/", "");
        return new Smtp(
                url.host(),
                url.port() < 0 ? usualPort : url.port(),
                exposed && chosen == Security.OPPORTUNISTIC ? Security.STARTTLS : chosen,
                from,
                login,
                url.password().orElse(password),
                name.isEmpty() ? null : name);
    }

    /** Null if neither the URL nor another setting says. */
    private @Nullable Security securityOf(Url url) {
        Security named = switch (requireNonNullElse(url.query(), "").toLowerCase(Locale.ROOT)) {
            case "" -> security;
            case "tls=required" -> Security.STARTTLS;
            case "tls=opportunistic" -> Security.OPPORTUNISTIC;
            case "tls=none" -> Security.NONE;
            default ->
                throw new SetupException(
                        "after '?', CRONIQ_SMTP_URL takes only tls=required, tls=opportunistic or tls=none");
        };
        return url.scheme().equals("smtps") ? Security.TLS : named;
    }

    private static Security security(Directive directive) {
        return Security.valueOf(
                directive.value().oneOf(List.of("starttls", "tls", "none")).toUpperCase(Locale.ROOT));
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
