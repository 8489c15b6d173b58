package dev.croniq.feature.turns;

import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Renames;
import java.util.Set;
import java.util.function.BiConsumer;
import org.pf4j.ExtensionPoint;

/**
 * A plugin's part of the scheduler, for one term. It runs on the scheduler's thread, so it does no I/O and is quick. If
 * it throws, the term ends with nothing of that turn stored, and the next term builds it anew from the store.
 */
public interface Participant {
    /** The extension point. */
    interface Factory extends ExtensionPoint {
        /** Its own, which neither the kernel nor another participant may have. */
        Set<String> documentKinds();

        /** Called for each term, and by {@code croniq doctor} to try the documents. It must have no other effect. */
        Participant create(Turn turn, Saved saved);
    }

    /** Its documents as the term begins. Do not keep this, since it holds all that the term loaded. */
    interface Saved {
        /** Gives each id and value. A document that cannot be read is set aside, and shows in the diagnostics. */
        <T> void each(String kind, Class<T> type, BiConsumer<String, T> reader);
    }

    /** Is asked just before each {@link #define}. The scheduler takes what it answers as a part of the file. */
    default Addition addTo(Definitions file) {
        return Addition.NONE;
    }

    /** Gives the Croniqfile, with all additions, as the term begins and after each change. */
    default void define(Definitions file) {}

    /** Jobs get new keys in this turn, whose runs and events have them by the time of its review. */
    default void rename(Renames renames) {}

    /** The turn is about to be committed, with whatever is saved now. */
    default void review() {}

    /** The {@link Turn#monotonic} time from which it wants {@link #wake} called. It is asked in every turn. */
    default long wakeAt() {
        return Long.MAX_VALUE;
    }

    default void wake() {}

    /** How many of its messages wait after a restore, since they may have gone out before it. */
    default int held() {
        return 0;
    }

    default void dropHeld() {}
}
