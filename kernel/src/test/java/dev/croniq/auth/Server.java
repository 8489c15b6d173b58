package dev.croniq.auth;

import dev.croniq.http.AccessRoutes;
import dev.croniq.http.Client;
import dev.croniq.http.HttpApi;
import dev.croniq.http.HttpSettings;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.store.Documents;
import dev.croniq.plugin.store.Store;
import dev.croniq.store.sqlite.SqliteStoreProvider;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** The access routes on a real port and a real SQLite store, with a clock that the test moves. */
final class Server implements AutoCloseable {
    static final String PASSWORD = "correct horse";
    static final Map<String, String> ADMIN = Map.of("CRONIQ_ADMIN_PASSWORD", PASSWORD);
    private static final int QUICK_ROUNDS = 100;

    final Vertx vertx = Vertx.vertx();
    final Store store;
    final Client anonymous;
    final List<Future<Void>> polls = new CopyOnWriteArrayList<>();
    volatile boolean storeDown;
    private final Path directory;
    private volatile Duration ahead = Duration.ZERO;

    Server(Path directory, Map<String, String> environment) {
        this.directory = directory;
        store = open();
        try {
            Access access = new Access(vertx, breakable(), () -> Instant.now().plus(ahead), environment, QUICK_ROUNDS);
            access.start().await();
            HttpApi api =
                    new HttpApi(vertx, access.authenticator(), HttpSettings.of("127.0.0.1", 0, null, environment));
            AccessRoutes.mount(api, access);
            api.get("/v1/who", Operation.None.class, (caller, none) -> Future.succeededFuture(caller))
                    .ticket();
            api.waiting(HttpMethod.GET, "/v1/poll", Operation.None.class, (caller, none, abandoned) -> {
                polls.add(abandoned);
                return abandoned;
            });
            api.stream("/v1/stream", Operation.None.class, (caller, none, events) -> {
                events.open();
                return events.closed();
            });
            anonymous = Client.at(api.listen().await().actualPort());
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Shares nothing with the server but the database file. */
    LocalAccounts commandLine() {
        return Access.local(vertx, open());
    }

    void advance(Duration time) {
        ahead = ahead.plus(time);
    }

    Client.Reply login(String username, String password) {
        return anonymous.post("/v1/auth/login", "{'username':'%s','password':'%s'}".formatted(username, password));
    }

    Client signIn(String username) {
        return anonymous.bearer(login(username, PASSWORD).expect(200).get("access_token"));
    }

    Client.Reply refresh(Client.Reply tokens) {
        return anonymous.post("/v1/auth/refresh", "{'refresh_token':'%s'}".formatted(tokens.get("refresh_token")));
    }

    String addUser(String username, String role) {
        String user = "{'username':'%s','password':'%s','role':'%s'}".formatted(username, PASSWORD, role);
        return signIn("admin").post("/v1/users", user).expect(201).get("user_id");
    }

    /** Gives the reply that made its key. */
    Client.Reply addClient(String fields) {
        Client admin = signIn("admin");
        String id = admin.post("/v1/api-clients", "{'name':'c',%s}".formatted(fields))
                .expect(201)
                .get("client_id");
        return admin.post("/v1/api-keys", "{'client_id':'%s'}".formatted(id)).expect(201);
    }

    @Override
    public void close() {
        store.close().await();
        vertx.close().await();
    }

    private Store open() {
        return new SqliteStoreProvider().open(vertx, "sqlite", directory).await();
    }

    private Store breakable() {
        ClassLoader loader = getClass().getClassLoader();
        Object documents = Proxy.newProxyInstance(
                loader,
                new Class<?>[] {Documents.class},
                (proxy, method, arguments) ->
                        storeDown ? Future.failedFuture("no connection") : method.invoke(store.documents(), arguments));
        return (Store) Proxy.newProxyInstance(
                loader,
                new Class<?>[] {Store.class},
                (proxy, method, arguments) ->
                        method.getName().equals("documents") ? documents : method.invoke(store, arguments));
    }
}
