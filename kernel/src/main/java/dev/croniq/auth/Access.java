package dev.croniq.auth;

import dev.croniq.plugin.Environment;
import dev.croniq.plugin.operations.ApiClients;
import dev.croniq.plugin.operations.ApiKeys;
import dev.croniq.plugin.operations.Audit;
import dev.croniq.plugin.operations.OwnAccount;
import dev.croniq.plugin.operations.Users;
import dev.croniq.plugin.store.Store;
import dev.croniq.runtime.Auditor;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the accounts, their credentials and the operations on them together. */
public final class Access {
    /** How the warning starts that a server with no user logs. */
    public static final String NO_USERS = "Nobody can sign in yet";

    private static final Logger LOG = LoggerFactory.getLogger(Access.class);
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(500);
    private static final Duration CLEAN_INTERVAL = Duration.ofHours(1);

    private final Vertx vertx;
    private final List<Long> timers = new CopyOnWriteArrayList<>();
    private final Accounts accounts;
    private final Credentials credentials;
    private final Tickets tickets;
    private final SignIns signIns;
    private final UserOperations users;
    private final OwnAccount ownAccount;
    private final ApiClients apiClients;
    private final ApiKeys apiKeys;
    private final Audit audit;
    private final LocalAccounts local;
    private final Bootstrap bootstrap;

    /** Touches nothing until it is used or started. */
    public Access(Vertx vertx, Store store, InstantSource clock, Map<String, String> environment) {
        this(vertx, store, clock, environment, Passwords.ROUNDS);
    }

    Access(Vertx vertx, Store store, InstantSource clock, Map<String, String> variables, int hashRounds) {
        this.vertx = vertx;
        Environment environment = new Environment(variables);
        Auditor auditor = new Auditor(store.audit(), clock);
        Passwords passwords = new Passwords(vertx, hashRounds, new Throttle(clock));
        accounts = new Accounts(store.documents(), clock);
        AccessTokens accessTokens = new AccessTokens(vertx, accounts, environment);
        tickets = new Tickets(clock);
        credentials = new Credentials(accounts, new Grants(accounts, accessTokens), tickets);
        signIns = new SignIns(accounts, accessTokens, passwords, credentials, auditor);
        users = new UserOperations(accounts, passwords, credentials, auditor);
        ownAccount = new OwnAccountOperations(accounts, users, passwords, credentials, auditor);
        apiClients = new ClientOperations(accounts, signIns, credentials, auditor);
        apiKeys = new KeyOperations(accounts, credentials, auditor);
        audit = new AuditOperations(store.audit());
        local = new LocalAccounts(accounts, users, auditor);
        bootstrap = new Bootstrap(environment, accounts, local, credentials, auditor);
    }

    /** For local commands, which need no server and no {@link #start()}. */
    public static LocalAccounts local(Vertx vertx, Store store) {
        return new Access(vertx, store, InstantSource.system(), Map.of()).local;
    }

    /**
     * Creates what the environment declares, then watches for changes by other processes. Fails with a {@link
     * dev.croniq.plugin.SetupException} if a variable is wrong.
     */
    public Future<Void> start() {
        return Future.succeededFuture().compose(start -> bootstrap.run()).compose(done -> watch());
    }

    /** For a node that declares no accounts, and yet may be shown credentials. */
    public Future<Void> watch() {
        timers.add(vertx.setPeriodic(WATCH_INTERVAL.toMillis(), timer -> credentials.watch()));
        timers.add(vertx.setPeriodic(CLEAN_INTERVAL.toMillis(), timer -> clean()));
        clean();
        return Future.succeededFuture();
    }

    public void stop() {
        timers.forEach(vertx::cancelTimer);
    }

    public Authenticator authenticator() {
        return credentials;
    }

    public Tickets tickets() {
        return tickets;
    }

    public SignIns signIns() {
        return signIns;
    }

    public Users users() {
        return users;
    }

    public OwnAccount ownAccount() {
        return ownAccount;
    }

    public ApiClients apiClients() {
        return apiClients;
    }

    public ApiKeys apiKeys() {
        return apiKeys;
    }

    public Audit audit() {
        return audit;
    }

    private void clean() {
        accounts.deleteExpired().onFailure(failure -> LOG.debug("Expired tokens stay until next time", failure));
    }
}
