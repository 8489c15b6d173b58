package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.croniq.plugin.Environment;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.operations.Tokens;
import dev.croniq.port.Body;
import dev.croniq.port.Port;
import dev.croniq.port.Replies;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Signing in needs what only HTTP knows: the client's address, and cookies. */
final class SignInRoutes {
    private final Port routes;
    private final Doors doors;
    private final RefreshCookie cookie;

    /** @param code from the app, or a recovery code */
    record Login(
            String username,
            String password,
            @Nullable String code,
            @Nullable String recoveryCode,
            @Nullable Boolean refreshCookie) {}

    record SecondStep(
            String mfaToken,
            @Nullable String code,
            @Nullable String recoveryCode,
            @Nullable Boolean refreshCookie) {}

    record Enrolment(String enrollToken) {}

    record Enrolled(
            String enrollToken, String code, @Nullable Boolean refreshCookie) {}

    /** A client may send the whole answer of its sign-in. */
    @JsonIgnoreProperties({"access_token", "token_type", "expires_in", "refresh_cookie"})
    record Refresh(@Nullable String refreshToken) {}

    record Approval(String code) {}

    record Collection(String secret) {}

    /** @param username or an email address */
    record ResetRequest(String username) {}

    record Reset(String token, String newPassword) {}

    record Acceptance(
            String token,
            String username,
            String password,
            @Nullable String displayName) {}

    /** What a sign-in page needs to know. */
    record Ways(Provider oidc, Password password, Code totp) {
        record Provider(
                boolean enabled,
                @Nullable String providerName,
                @Nullable String loginUrl) {}

        record Password(boolean enabled, boolean resetByMail) {}

        record Code(boolean required) {}
    }

    SignInRoutes(Port routes, Doors doors, Environment environment) {
        this.routes = routes;
        this.doors = doors;
        cookie = new RefreshCookie(environment, routes.settings());
    }

    void mount() {
        get("/v1/auth/config", this::ways);
        open("/v1/auth/refresh", 200, Refresh.class, this::refresh);
        open("/v1/auth/logout", 200, Refresh.class, this::logout);
        routes.raw(
                HttpMethod.POST,
                "/v1/auth/ticket",
                (context, credential) -> Replies.send(context.response(), 200, doors.tickets.issue(credential)));
        mountPasswords();
        mountLinks();
        mountProvider();
    }

    private void mountPasswords() {
        open(
                "/v1/auth/login",
                200,
                Login.class,
                (context, login) -> signIn(
                        context,
                        login.refreshCookie(),
                        () -> doors.password.login(
                                login.username(),
                                login.password(),
                                either(login.code(), login.recoveryCode()),
                                visitor(context))));
        open(
                "/v1/auth/login/totp",
                200,
                SecondStep.class,
                (context, step) -> signIn(
                        context,
                        step.refreshCookie(),
                        () -> doors.password.finish(
                                step.mfaToken(),
                                Checks.text("code", either(step.code(), step.recoveryCode())),
                                visitor(context))));
        open(
                "/v1/auth/login/enroll/totp/begin",
                200,
                Enrolment.class,
                (context, step) -> doors.password.beginEnrolment(step.enrollToken()));
        open(
                "/v1/auth/login/enroll/totp/confirm",
                200,
                Enrolled.class,
                (context, step) -> signIn(
                        context,
                        step.refreshCookie(),
                        () -> doors.password.finishEnrolment(step.enrollToken(), step.code(), visitor(context))));
    }

    private void mountLinks() {
        open(
                "/v1/auth/password-reset/request",
                200,
                ResetRequest.class,
                (context, asked) -> doors.resets.request(asked.username(), visitor(context)));
        open(
                "/v1/auth/password-reset/confirm",
                200,
                Reset.class,
                (context, reset) -> doors.resets.confirm(reset.token(), reset.newPassword()));
        open(
                "/v1/invitations/accept",
                201,
                Acceptance.class,
                (context, given) -> doors.invitations.accept(
                        given.token(), given.username(), given.password(), given.displayName()));
    }

    private void mountProvider() {
        ProviderRoutes provider = new ProviderRoutes(doors.provider, doors.policy, cookie, routes.settings());
        get("/v1/auth/oidc/config", () -> ways().oidc());
        routes.raw(HttpMethod.GET, ProviderRoutes.LOGIN, (context, nobody) -> provider.login(context))
                .open();
        routes.raw(HttpMethod.GET, "/v1/auth/oidc/callback", (context, nobody) -> provider.callback(context))
                .open();
        open(
                "/v1/auth/command-line/collect",
                200,
                Collection.class,
                (context, asked) -> doors.commandLine.collect(asked.secret(), visitor(context)));
        routes.raw(
                HttpMethod.POST,
                "/v1/auth/command-line/approve",
                (context, credential) -> answer(
                        context,
                        200,
                        Approval.class,
                        (same, approval) -> doors.commandLine.approve(
                                String.valueOf(context.request().getHeader(HttpHeaders.AUTHORIZATION)),
                                approval.code())));
    }

    private Ways ways() {
        boolean passwords = doors.policy.passwords();
        return new Ways(
                doors.policy.wantsSingleSignOn()
                        ? new Ways.Provider(true, providerName(), ProviderRoutes.LOGIN)
                        : new Ways.Provider(false, null, null),
                new Ways.Password(passwords, passwords && doors.mail.missing().isEmpty()),
                new Ways.Code(doors.policy.totpRequired()));
    }

    /** Faulty settings must not take the page's other ways with them. The button then leads to the cause. */
    private String providerName() {
        try {
            return doors.policy.singleSignOn().name();
        } catch (OperationException faulty) {
            return "single sign-on";
        }
    }

    private Future<?> signIn(RoutingContext context, @Nullable Boolean inCookie, Supplier<Future<?>> step) {
        if (!Boolean.TRUE.equals(inCookie)) {
            return step.get();
        }
        RefreshCookie.requireOwnSite(context.request());
        return step.get().map(answer -> answer instanceof Tokens tokens ? cookie.fill(context, tokens) : answer);
    }

    private Future<Tokens> refresh(RoutingContext context, Refresh refresh) {
        return refresh.refreshToken() != null
                ? doors.signIns.refresh(refresh.refreshToken())
                : doors.signIns.refresh(cookie.read(context)).map(tokens -> cookie.fill(context, tokens));
    }

    private Future<Void> logout(RoutingContext context, Refresh logout) {
        return logout.refreshToken() != null
                ? doors.signIns.logout(logout.refreshToken())
                : doors.signIns.logout(cookie.read(context)).onSuccess(done -> cookie.clear(context));
    }

    private Visitor visitor(RoutingContext context) {
        return Visitor.of(context.request(), routes.settings());
    }

    private static String either(@Nullable String code, @Nullable String recoveryCode) {
        return code == null || code.isBlank() ? requireNonNullElse(recoveryCode, "") : code;
    }

    private void get(String path, Supplier<Object> answer) {
        routes.raw(HttpMethod.GET, path, (context, nobody) -> Replies.send(context.response(), 200, answer.get()))
                .open();
    }

    private <Q> void open(String path, int status, Class<Q> type, BiFunction<RoutingContext, Q, Future<?>> handler) {
        routes.raw(HttpMethod.POST, path, (context, nobody) -> answer(context, status, type, handler))
                .open();
    }

    private static <Q> void answer(
            RoutingContext context, int status, Class<Q> type, BiFunction<RoutingContext, Q, Future<?>> handler) {
        Body.use(context.request(), Body.SMALL_BYTES, false, body -> handler.apply(context, Requests.read(body, type)))
                .onSuccess(result -> Replies.send(context.response(), status, result))
                .onFailure(context::fail);
    }
}
