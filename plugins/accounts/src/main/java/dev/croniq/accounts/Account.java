package dev.croniq.accounts;

import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Caller;

/** A user or an API client: whoever a credential stands for. */
sealed interface Account permits StoredUser, StoredClient {
    Caller caller();

    /** Its id in its table. */
    String key();

    boolean active();

    /** Replaced to void every token issued so far. It is random, so that a namesake inherits none. */
    String generation();

    static String newGeneration() {
        return Texts.randomHex(8);
    }

    default Reference reference() {
        return new Reference(caller().type(), key(), generation());
    }

    /** How a token names its owner. */
    record Reference(Caller.Type type, String key, String generation) {
        boolean holdsFor(Account account) {
            return account.active() && generation.equals(account.generation());
        }
    }
}
