package dev.croniq.accounts;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.store.Store;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Everything that access keeps in the store. */
final class Accounts {
    private static final String STAMP = "stamp";

    /** Stored under the lower-case username, which keeps that unique even between processes. */
    final Table<StoredUser> users;

    final Table<StoredTeam> teams;
    final Table<StoredClient> clients;
    final Table<StoredKey> keys;
    final Table<StoredToken> personalTokens;
    final Table<StoredSignIn> signIns;
    final Table<Vouchers.Voucher> vouchers;
    final Table<StoredInvitation> invitations;
    final Table<StoredTrust> trusts;
    final LastUses lastUses = new LastUses();
    private final Table<Setting> settings;
    final Supplier<List<Scope>> knownScopes;
    private final InstantSource clock;
    private Future<?> latestChange = Future.succeededFuture();

    record Setting(String name, String value) {}

    Accounts(Store store, InstantSource clock, Supplier<List<Scope>> knownScopes) {
        this.knownScopes = knownScopes;
        this.clock = clock;
        users = new Table<>(store, "user", StoredUser.class, StoredUser::key);
        teams = new Table<>(store, "team", StoredTeam.class, StoredTeam::name);
        clients = new Table<>(store, "api-client", StoredClient.class, StoredClient::id);
        keys = new Table<>(store, "api-key", StoredKey.class, StoredKey::digest);
        personalTokens = new Table<>(store, "personal-token", StoredToken.class, StoredToken::digest);
        signIns = new Table<>(store, "sign-in", StoredSignIn.class, StoredSignIn::digest);
        vouchers = new Table<>(store, "voucher", Vouchers.Voucher.class, Vouchers.Voucher::digest);
        invitations = new Table<>(store, "invitation", StoredInvitation.class, StoredInvitation::digest);
        trusts = new Table<>(store, "trusted-issuer", StoredTrust.class, StoredTrust::id);
        settings = new Table<>(store, "access-setting", Setting.class, Setting::name);
    }

    Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }

    /** One change at a time, for those whose checks look at other records. */
    synchronized <T> Future<T> inTurn(Supplier<Future<T>> change) {
        Future<T> result = latestChange.transform(done -> change.get());
        latestChange = result;
        return result;
    }

    Future<Optional<Account>> owner(Account.Reference reference) {
        Table<? extends Account> table = reference.type() == Caller.Type.USER ? users : clients;
        return table.find(reference.key()).map(found -> found.map(Account.class::cast));
    }

    Future<StoredUser> self(Caller caller) {
        if (caller.type() != Caller.Type.USER) {
            throw OperationException.forbidden(caller.name() + " is not a user");
        }
        return users.find(StoredUser.keyOf(caller.name()))
                .map(found -> found.filter(user -> user.active() && user.id().equals(caller.id()))
                        .orElseThrow(Grants::invalid));
    }

    /** As {@link #self}, but a token that was narrowed for one task does not speak for the person. */
    Future<StoredUser> inPerson(Caller caller) {
        return self(caller).map(user -> {
            Rights.requireAllOf(user.caller(), caller);
            return user;
        });
    }

    /** The first process to ask makes it; all others get the same. */
    Future<String> jwtSecret() {
        return settings.find("jwt-secret")
                .compose(found -> found.isPresent()
                        ? Future.succeededFuture(found.get().value())
                        : settings.insert(new Setting("jwt-secret", Texts.randomHex(32)))
                                .compose(done -> jwtSecret()));
    }

    /** Differs after each change that may void a credential, so other processes need to watch only this. */
    Future<String> stamp() {
        return settings.find(STAMP).map(found -> found.map(Setting::value).orElse(""));
    }

    Future<Void> renewStamp() {
        Setting stamp = new Setting(STAMP, Texts.randomHex(8));
        return settings.insert(stamp)
                .compose(first -> first
                        ? Future.succeededFuture()
                        : settings.update(STAMP, () -> OperationException.notFound("setting", STAMP), old -> stamp)
                                .mapEmpty());
    }

    Future<Void> deleteExpired() {
        Instant now = now();
        return signIns.deleteAll(signIn -> !now.isBefore(signIn.expiresAt()))
                .compose(done -> personalTokens.deleteAll(token -> token.expiredAt(now)))
                .compose(done -> vouchers.deleteAll(voucher -> !now.isBefore(voucher.expiresAt())))
                .compose(done ->
                        invitations.deleteAll(one -> !now.isBefore(one.view().expiresAt())));
    }
}
