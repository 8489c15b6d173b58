package dev.croniq.accounts;

import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.feature.Auditor;
import dev.croniq.feature.Authenticator;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.Host;
import dev.croniq.feature.LocalAccounts;
import dev.croniq.http.HttpApi;
import dev.croniq.http.OperationRoutes;
import dev.croniq.operations.Registry;
import dev.croniq.plugin.Environment;
import dev.croniq.plugin.Mailer;
import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.store.Documents;
import dev.croniq.plugin.store.Store;
import dev.croniq.port.HttpSettings;
import dev.croniq.port.ListenAddress;
import dev.croniq.store.sqlite.SqliteStoreProvider;
import dev.croniq.testing.Client;
import io.vertx.core.Deployable;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** The access routes on a real port and a real SQLite store, with a clock that the test moves. */
final class Server implements AutoCloseable {
    static final String PASSWORD = "correct horse";
    static final Map<String, String> ADMIN = Map.of("CRONIQ_ADMIN_PASSWORD", PASSWORD);
    private static final int QUICK_ROUNDS = 100;

    final Vertx vertx = Vertx.vertx();
    final Store store;
    final Client anonymous;
    final List<Future<Void>> polls = new CopyOnWriteArrayList<>();
    /** The address and the text of each. */
    final List<Map.Entry<String, String>> mails = new CopyOnWriteArrayList<>();

    volatile boolean storeDown;
    private final AccountsPlugin plugin = new AccountsPlugin() {
        @Override
        int hashRounds() {
            return QUICK_ROUNDS;
        }
    };
    private final Path directory;
    private volatile Duration ahead = Duration.ZERO;

    Server(Path directory, Map<String, String> environment) {
        this.directory = directory;
        store = open();
        try {
            HttpApi api = install(new Environment(environment));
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
        return plugin.open(vertx, open());
    }

    Instant now() {
        return Instant.now().plus(ahead);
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
        String id = admin.post("/v1/api-clients", "{'name':'%s',%s}".formatted(UUID.randomUUID(), fields))
                .expect(201)
                .get("client_id");
        return admin.post("/v1/api-keys", "{'client_id':'%s'}".formatted(id)).expect(201);
    }

    @Override
    public void close() {
        store.close().await();
        vertx.close().await();
    }

    /** Stands in for the kernel, which would take the full number of rounds and a store that never breaks. */
    private HttpApi install(Environment environment) {
        Registry registry = new Registry();
        InstantSource clock = () -> Instant.now().plus(ahead);
        Store breakable = breakable();
        Configuration configuration = new Configuration(new CroniqfileLoader(Map.of(), List.of()), null);
        AtomicReference<HttpApi> api = new AtomicReference<>();
        List<Supplier<Future<?>>> steps = new ArrayList<>();
        plugin.install((Host) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Host.class},
                (proxy, method, given) -> switch (method.getName()) {
                    case "vertx" -> vertx;
                    case "store" -> breakable;
                    case "clock" -> clock;
                    case "settings" -> environment;
                    case "configuration" -> configuration;
                    case "extensions" -> given[0] == Mailer.class ? List.of(mailer()) : List.of();
                    case "contextOf" -> null;
                    case "offLoop" -> vertx.executeBlocking((Callable<?>) given[0]);
                    case "auditor" -> new Auditor(store.audit(), clock);
                    case "operations" -> registry;
                    case "port" -> Optional.of(api.get());
                    case "deploy" -> vertx.deployVerticle((Deployable) given[0]).mapEmpty();
                    case "at" -> steps.add(() -> (Future<?>) ((Supplier<?>) given[1]).get());
                    case "authenticateWith" ->
                        api.getAndSet(new HttpApi(
                                vertx,
                                (Authenticator) given[0],
                                HttpSettings.of(ListenAddress.parse("127.0.0.1:0"), null, environment)));
                    case "add" -> add(registry, (Class<?>) given[0], given[1]);
                    default -> throw new AssertionError(method);
                }));
        OperationRoutes.mount(api.get(), registry);
        steps.forEach(step -> step.get().await());
        return api.get();
    }

    private static <T> Registry add(Registry registry, Class<T> group, Object operations) {
        registry.add(group, group.cast(operations));
        return registry;
    }

    private Mailer mailer() {
        return new Mailer() {
            @Override
            public Optional<String> missing(PluginContext context) {
                return Optional.empty();
            }

            @Override
            public Future<Void> mail(String to, String subject, String text, PluginContext context) {
                mails.add(Map.entry(to, text));
                return to.startsWith("bounce") ? Future.failedFuture("no such mailbox") : Future.succeededFuture();
            }
        };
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
