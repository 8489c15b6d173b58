package dev.croniq.plugin.operations;

import java.util.concurrent.atomic.AtomicBoolean;

/** A key or token that was found valid. Whoever keeps a connection open on its strength must watch it. */
public interface Credential {
    Caller caller();

    /**
     * Runs the action once, on any thread, when the credential is revoked, expires or has its rights changed; at once if
     * that has happened already.
     *
     * @return stops watching
     */
    Runnable onRevoked(Runnable action);

    default boolean isRevoked() {
        AtomicBoolean revoked = new AtomicBoolean();
        onRevoked(() -> revoked.set(true)).run();
        return revoked.get();
    }

    /** One that is never revoked. */
    static Credential permanent(Caller caller) {
        return new Credential() {
            @Override
            public Caller caller() {
                return caller;
            }

            @Override
            public Runnable onRevoked(Runnable action) {
                return () -> {};
            }
        };
    }
}
