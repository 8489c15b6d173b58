package dev.croniq.plugin.operations;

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
