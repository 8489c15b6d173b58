package dev.croniq.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Issuers;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.input.Requests;
import dev.croniq.port.HttpSettings;
import dev.croniq.port.Replies;
import io.vertx.core.Future;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A browser's way to the provider and back. All that must be remembered meanwhile is in a cookie, from which state,
 * nonce and verifier follow. So only that browser can finish, any node can, and a stranger's start stores nothing.
 */
final class ProviderRoutes {
    static final String LOGIN = "/v1/auth/oidc/login";

    /** Tells the dashboard how it ended. In the URL, anybody could put words on the sign-in page. */
    private static final String OUTCOME = "croniq_sign_in";

    private static final Duration LIFE = Duration.ofMinutes(10);
    private static final int MOST_AT_ONCE = 64;

    /** A secret, the second of the start, and in hex the page to return to. */
    private static final Pattern TRIP = Pattern.compile("\\p{XDigit}{64}\\.(\\d{1,12})\\.((?:\\p{XDigit}{2})*+)");

    /** Browsers read both {@code //host} and {@code /\host} as another site. */
    private static final Pattern OWN_PAGE = Pattern.compile("/(?!/)[!-\\[\\]-~]{0,1000}");

    private final AtomicInteger underWay = new AtomicInteger();
    private final ProviderSignIn signIn;
    private final SignInPolicy policy;
    private final RefreshCookie refreshCookie;
    private final HttpSettings settings;

    record Start(@Nullable String next) {}

    record Answer(
            @Nullable String state,
            @Nullable String code,
            @Nullable String iss,
            @Nullable String error,
            @Nullable String errorDescription) {}

    ProviderRoutes(ProviderSignIn signIn, SignInPolicy policy, RefreshCookie refreshCookie, HttpSettings settings) {
        this.signIn = signIn;
        this.policy = policy;
        this.refreshCookie = refreshCookie;
        this.settings = settings;
    }

    void login(RoutingContext context) {
        redirect(context, () -> {
            String next = ownPage(
                    requireNonNullElse(query(context, Start.class, "next").next(), ""));
            Issuers.SingleSignOn provider = policy.singleSignOn();
            String trip = "%s.%s.%s"
                    .formatted(
                            Texts.randomHex(32),
                            signIn.accounts().now().getEpochSecond(),
                            HexFormat.of().formatHex(next.getBytes(UTF_8)));
            Issuers.Attempt attempt = attempt(trip);
            return provider.begin(attempt).onSuccess(url -> remember(context, attempt.state(), trip, LIFE, provider));
        });
    }

    void callback(RoutingContext context) {
        redirect(context, () -> {
            Answer answer = query(context, Answer.class, "state", "code", "iss", "error", "error_description");
            Issuers.SingleSignOn provider = policy.singleSignOn();
            Visitor visitor = Visitor.of(context.request(), settings);
            return Future.succeededFuture()
                    .map(start -> trip(context, requireNonNullElse(answer.state(), ""), provider))
                    .compose(trip -> provider.finish(attempt(trip.group()), code(answer), answer.iss())
                            .map(person -> Map.entry(
                                    person, ownPage(new String(HexFormat.of().parseHex(trip.group(2)), UTF_8)))))
                    .recover(failure -> signIn.failures().refuse(null, visitor.address(), failure))
                    .compose(found -> signIn.admit(
                                    found.getKey(), String.valueOf(answer.state()), visitor, provider.life())
                            .map(tokens -> {
                                refreshCookie.fill(context, tokens, isSecure(provider));
                                tell(context, "ok");
                                return found.getValue().isEmpty() ? provider.landing() : found.getValue();
                            }));
        });
    }

    private Matcher trip(RoutingContext context, String state, Issuers.SingleSignOn provider) {
        Cookie cookie = state.matches("\\p{XDigit}{64}") ? context.request().getCookie(cookieName(state)) : null;
        Matcher trip = TRIP.matcher(cookie == null ? "" : cookie.getValue());
        if (!trip.matches() || !attempt(trip.group()).state().equals(state)) {
            throw OperationException.unauthorized(
                    "this sign-in is over, or did not begin in this browser at this address; sign in again");
        }
        remember(context, state, "", Duration.ZERO, provider);
        if (signIn.accounts().now().getEpochSecond() - Long.parseLong(trip.group(1)) > LIFE.toSeconds()) {
            throw OperationException.unauthorized("the sign-in took more than 10 minutes; sign in again");
        }
        return trip;
    }

    private static String code(Answer answer) {
        if (answer.error() != null || answer.code() == null) {
            String said = requireNonNullElse(
                    answer.errorDescription(), requireNonNullElse(answer.error(), "it sent no code"));
            throw OperationException.unauthorized("the provider refused the sign-in: " + Texts.cut(said, 300));
        }
        return answer.code();
    }

    private static Issuers.Attempt attempt(String trip) {
        return new Issuers.Attempt(
                Texts.sha256("state " + trip), Texts.sha256("nonce " + trip), Texts.sha256("verifier " + trip));
    }

    private static String ownPage(String next) {
        if (!next.isEmpty() && !OWN_PAGE.matcher(next).matches()) {
            throw OperationException.invalidValue("next", "must be a path on this server, such as /jobs");
        }
        return next;
    }

    /** A person is shown a failure on the sign-in page, and a program gets it as JSON. */
    private void redirect(RoutingContext context, Supplier<Future<String>> target) {
        Future.succeededFuture(underWay.incrementAndGet())
                .compose(count -> count > MOST_AT_ONCE
                        ? Future.failedFuture(
                                OperationException.unavailable("too many sign-ins wait for the provider; try again"))
                        : target.get())
                .andThen(done -> underWay.decrementAndGet())
                .recover(failure -> {
                    if (!String.valueOf(context.request().getHeader(HttpHeaders.ACCEPT))
                            .contains("text/html")) {
                        return Future.failedFuture(failure);
                    }
                    tell(context, Texts.cut(OperationException.from(failure).getMessage(), 400));
                    return Future.succeededFuture("/");
                })
                .onSuccess(url -> context.response()
                        .setStatusCode(302)
                        .putHeader(HttpHeaders.LOCATION, settings.basePath().before(url))
                        .putHeader(HttpHeaders.CACHE_CONTROL, Replies.NO_STORE)
                        .end())
                .onFailure(context::fail);
    }

    /** Lax, since the browser comes back from another site. */
    private void remember(
            RoutingContext context, String state, String trip, Duration life, Issuers.SingleSignOn provider) {
        context.response()
                .addCookie(Cookie.cookie(cookieName(state), trip)
                        .setPath(settings.basePath().before("/v1/auth/oidc"))
                        .setMaxAge(life.toSeconds())
                        .setHttpOnly(true)
                        .setSameSite(CookieSameSite.LAX)
                        .setSecure(isSecure(provider)));
    }

    private void tell(RoutingContext context, String outcome) {
        context.response()
                .addCookie(
                        Cookie.cookie(OUTCOME, URLEncoder.encode(outcome, UTF_8).replace("+", "%20"))
                                .setPath(settings.basePath().before("/"))
                                .setMaxAge(60)
                                .setSameSite(CookieSameSite.LAX));
    }

    /** Sixteen names let several tabs sign in at once, and keep abandoned starts from piling up. */
    private static String cookieName(String state) {
        return "croniq_oidc_" + state.charAt(0);
    }

    private static boolean isSecure(Issuers.SingleSignOn provider) {
        return provider.redirectUrl().startsWith("https:");
    }

    /** Providers add parameters of their own. */
    private static <T> T query(RoutingContext context, Class<T> type, String... names) {
        Map<String, String> given = new HashMap<>();
        for (String name : names) {
            context.queryParam(name).stream().findFirst().ifPresent(value -> given.put(name, value));
        }
        return Requests.convert(given, type);
    }
}
