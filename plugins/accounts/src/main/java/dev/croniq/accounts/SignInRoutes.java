package dev.croniq.accounts;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.croniq.plugin.Environment;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.operations.Tokens;
import dev.croniq.port.Body;
import dev.croniq.port.HttpSettings;
import dev.croniq.port.Port;
import dev.croniq.port.Replies;
import io.vertx.core.Future;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Signing in needs what only HTTP knows: the client's address, and the cookie that keeps a token from scripts. */
final class SignInRoutes {
    private final Port routes;
    private final SignIns signIns;
    private final Tickets tickets;
    private final String cookieName;
    private final HttpSettings settings;

    /** The original's clients may send a second factor, which no user has here. */
    @JsonIgnoreProperties({"code", "recovery_code"})
    record Login(String username, String password, @Nullable Boolean refreshCookie) {}

    /** A client may send the whole answer of its sign-in. */
    @JsonIgnoreProperties({"access_token", "token_type", "expires_in", "refresh_cookie"})
    record Refresh(@Nullable String refreshToken) {}

    SignInRoutes(Port routes, SignIns signIns, Tickets tickets, Environment environment) {
        this.routes = routes;
        this.signIns = signIns;
        this.tickets = tickets;
        cookieName = environment.text("CRONIQ_REFRESH_COOKIE").orElse("croniq_refresh");
        if (!cookieName.matches("[\\w.-]+")) {
            throw new SetupException("CRONIQ_REFRESH_COOKIE must be a name of letters, digits, '_', '-' and '.'");
        }
        settings = routes.settings();
    }

    void mount() {
        open("/v1/auth/login", Login.class, this::login);
        open("/v1/auth/refresh", Refresh.class, this::refresh);
        open("/v1/auth/logout", Refresh.class, this::logout);
        routes.raw(
                HttpMethod.POST,
                "/v1/auth/ticket",
                (context, credential) -> Replies.send(context.response(), 200, tickets.issue(credential)));
    }

    private <Q> void open(String path, Class<Q> type, BiFunction<RoutingContext, Q, Future<?>> handler) {
        routes.raw(
                        HttpMethod.POST,
                        path,
                        (context, nobody) -> Body.use(
                                        context.request(),
                                        Body.SMALL_BYTES,
                                        false,
                                        body -> handler.apply(context, Requests.read(body, type)))
                                .onSuccess(result -> Replies.send(context.response(), 200, result))
                                .onFailure(context::fail))
                .open();
    }

    private Future<Tokens> login(RoutingContext context, Login login) {
        boolean inCookie = Boolean.TRUE.equals(login.refreshCookie());
        if (inCookie) {
            requireOwnSite(context.request());
        }
        return signIns.login(
                        login.username(), login.password(), settings.proxies().clientAddress(context.request()))
                .map(tokens -> inCookie ? moveToCookie(context, tokens) : tokens);
    }

    private Future<Tokens> refresh(RoutingContext context, Refresh refresh) {
        return refresh.refreshToken() != null
                ? signIns.refresh(refresh.refreshToken())
                : signIns.refresh(cookie(context)).map(tokens -> moveToCookie(context, tokens));
    }

    private Future<Void> logout(RoutingContext context, Refresh logout) {
        return logout.refreshToken() != null
                ? signIns.logout(logout.refreshToken())
                : signIns.logout(cookie(context)).onSuccess(done -> setCookie(context, "", Duration.ZERO));
    }

    private String cookie(RoutingContext context) {
        requireOwnSite(context.request());
        Cookie cookie = context.request().getCookie(cookieName);
        return cookie == null ? "" : cookie.getValue();
    }

    private Tokens moveToCookie(RoutingContext context, Tokens tokens) {
        setCookie(context, requireNonNull(tokens.refreshToken()), SignIns.LIFE);
        return new Tokens(tokens.accessToken(), null, tokens.tokenType(), tokens.expiresIn());
    }

    private void setCookie(RoutingContext context, String value, Duration life) {
        context.response()
                .addCookie(Cookie.cookie(cookieName, value)
                        .setPath("/v1/auth")
                        .setMaxAge(life.toSeconds())
                        .setHttpOnly(true)
                        .setSameSite(CookieSameSite.STRICT)
                        .setSecure(settings.proxies().isSecure(context.request())
                                || String.valueOf(context.request().getHeader(HttpHeaders.ORIGIN))
                                        .startsWith("https:")));
    }

    /** SameSite does not stop a stranger's form from setting the cookie, which would sign its visitor in or out. */
    private static void requireOwnSite(HttpServerRequest request) {
        if ("cross-site".equals(request.getHeader("Sec-Fetch-Site"))) {
            throw OperationException.forbidden("the refresh cookie is only for pages of this site");
        }
    }
}
