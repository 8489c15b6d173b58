package dev.croniq.http;

import dev.croniq.auth.Access;
import dev.croniq.plugin.http.Routes;
import dev.croniq.plugin.operations.ApiClients;
import dev.croniq.plugin.operations.ApiKeys;
import dev.croniq.plugin.operations.Audit;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.OwnAccount;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Users;
import java.util.stream.Stream;

/** The routes for signing in, accounts and the audit log. */
public final class AccessRoutes {
    private AccessRoutes() {}

    public static void mount(HttpApi routes, Access access) {
        new SignInRoutes(routes, access).mount();
        mount(routes, access.users());
        mount(routes, access.ownAccount());
        mount(routes, access.apiClients());
        mount(routes, access.apiKeys());
        routes.get(
                        "/v1/audit",
                        Audit.Filter.class,
                        LongList.streaming(
                                access.audit()::list,
                                Audit.Filter::size,
                                (all, last, limit) -> new Audit.Filter(
                                        all.actorType(),
                                        all.actorId(),
                                        all.action(),
                                        all.targetType(),
                                        all.targetId(),
                                        all.since(),
                                        all.until(),
                                        last == null ? all.untilId() : last.eventId(),
                                        limit)))
                .scope(Scope.ADMIN);
    }

    private static void mount(Routes routes, Users users) {
        Stream.of(
                        routes.get("/v1/users", Operation.None.class, users::list),
                        routes.post("/v1/users", 201, Users.Create.class, users::create),
                        routes.get("/v1/users/{id}", Users.ById.class, users::get),
                        routes.patch("/v1/users/{id}", Users.Update.class, users::update),
                        routes.delete("/v1/users/{id}", Users.ById.class, users::delete))
                .forEach(route -> route.scope(Scope.USERS_ADMIN));
    }

    private static void mount(Routes routes, OwnAccount me) {
        routes.get("/v1/users/me", Operation.None.class, me::get);
        routes.patch("/v1/users/me", OwnAccount.Update.class, me::update);
        routes.post("/v1/users/me/change-password", OwnAccount.ChangePassword.class, me::changePassword);
        routes.get("/v1/users/me/tokens", Operation.None.class, me::listTokens);
        routes.post("/v1/users/me/tokens", 201, OwnAccount.CreateToken.class, me::createToken);
        routes.delete("/v1/users/me/tokens/{id}", OwnAccount.ById.class, me::revokeToken);
    }

    private static void mount(Routes routes, ApiClients clients) {
        Stream.of(
                        routes.get("/v1/api-clients", Operation.None.class, clients::list),
                        routes.post("/v1/api-clients", 201, ApiClients.Create.class, clients::create),
                        routes.put("/v1/api-clients/{id}", ApiClients.Update.class, clients::update),
                        routes.delete("/v1/api-clients/{id}", ApiClients.ById.class, clients::delete),
                        routes.post("/v1/api-clients/{id}/tokens", ApiClients.ById.class, clients::issueTokens))
                .forEach(route -> route.scope(Scope.API_CLIENTS_ADMIN));
    }

    private static void mount(Routes routes, ApiKeys keys) {
        Stream.of(
                        routes.get("/v1/api-keys", ApiKeys.Filter.class, keys::list),
                        routes.post("/v1/api-keys", 201, ApiKeys.Create.class, keys::create),
                        routes.delete("/v1/api-keys/{id}", ApiKeys.ById.class, keys::revoke))
                .forEach(route -> route.scope(Scope.API_KEYS_ADMIN));
    }
}
