package dev.croniq.accounts;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.OwnSignIns;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.List;

record SignInOperations(Accounts accounts, SignIns signIns) implements OwnSignIns {
    @Override
    public Future<List<SignIn>> list(Caller caller, Operation.None request) {
        return accounts.inPerson(caller)
                .compose(this::of)
                .map(all -> all.stream()
                        .map(StoredSignIn::view)
                        .sorted(Comparator.comparing(SignIn::refreshedAt).reversed())
                        .toList());
    }

    @Override
    public Future<Void> end(Caller caller, ById request) {
        return accounts.inPerson(caller)
                .compose(user -> of(user).compose(all -> signIns.end(user, List.of(byId(all, request.id())))));
    }

    @Override
    public Future<Void> endAll(Caller caller, EndAll request) {
        return accounts.inPerson(caller)
                .compose(user -> of(user).compose(all -> {
                    StoredSignIn kept = request.except() == null ? null : byId(all, request.except());
                    return signIns.end(
                            user, all.stream().filter(one -> !one.equals(kept)).toList());
                }));
    }

    private Future<List<StoredSignIn>> of(StoredUser user) {
        return accounts.signIns.list(
                one -> one.owner().holdsFor(user) && accounts.now().isBefore(one.expiresAt()));
    }

    private static StoredSignIn byId(List<StoredSignIn> all, String id) {
        return all.stream()
                .filter(one -> one.id().equals(id))
                .findAny()
                .orElseThrow(() -> OperationException.notFound("sign-in", id));
    }
}
