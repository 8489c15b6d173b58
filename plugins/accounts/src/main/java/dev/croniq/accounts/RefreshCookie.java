package dev.croniq.accounts;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.Environment;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.operations.Tokens;
import dev.croniq.port.HttpSettings;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;

/** Keeps a browser's refresh token from scripts. */
final class RefreshCookie {
    private final String name;
    private final HttpSettings settings;

    RefreshCookie(Environment environment, HttpSettings settings) {
        name = environment.text("CRONIQ_REFRESH_COOKIE").orElse("croniq_refresh");
        if (!name.matches("[\\w.-]+")) {
            throw new SetupException("CRONIQ_REFRESH_COOKIE must be a name of letters, digits, '_', '-' and '.'");
        }
        this.settings = settings;
    }

    String read(RoutingContext context) {
        requireOwnSite(context.request());
        Cookie cookie = context.request().getCookie(name);
        return cookie == null ? "" : cookie.getValue();
    }

    /** Gives the tokens without the one that went into the cookie. */
    Tokens fill(RoutingContext context, Tokens tokens, boolean secure) {
        set(context, requireNonNull(tokens.refreshToken()), SignIns.LIFE, secure);
        return new Tokens(tokens.accessToken(), null, tokens.tokenType(), tokens.expiresIn());
    }

    Tokens fill(RoutingContext context, Tokens tokens) {
        return fill(context, tokens, isSecure(context.request()));
    }

    void clear(RoutingContext context) {
        set(context, "", Duration.ZERO, isSecure(context.request()));
    }

    /** SameSite does not stop a stranger's form from setting the cookie, which would sign its visitor in or out. */
    static void requireOwnSite(HttpServerRequest request) {
        if ("cross-site".equals(request.getHeader("Sec-Fetch-Site"))) {
            throw OperationException.forbidden("the refresh cookie is only for pages of this site");
        }
    }

    private boolean isSecure(HttpServerRequest request) {
        return settings.proxies().isSecure(request)
                || String.valueOf(request.getHeader(HttpHeaders.ORIGIN)).startsWith("https:");
    }

    private void set(RoutingContext context, String value, Duration life, boolean secure) {
        context.response()
                .addCookie(Cookie.cookie(name, value)
                        .setPath(settings.basePath().before("/v1/auth"))
                        .setMaxAge(life.toSeconds())
                        .setHttpOnly(true)
                        .setSameSite(CookieSameSite.STRICT)
                        .setSecure(secure));
    }
}
