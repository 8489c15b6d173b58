package dev.croniq.feature.code;

import dev.croniq.feature.reports.InCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The scheduler's jobs, as far as {@link JobsInCode} reads and changes them. */
public interface CodeCatalog {
    enum State {
        UNKNOWN,
        RETIRED,
        LIVE,
        /** A Croniqfile defines it, or it has a command, so no code can own it. */
        FOREIGN
    }

    /** Grows whenever a definition changes. */
    long changes();

    State state(String key);

    /** Of a live or a retired job. */
    @Nullable
    InCode code(String key);

    /** The key that a renamed job has now, or else the same. */
    String successor(String key);

    /** The live jobs whose definitions came from any version of this application. */
    List<String> keysOf(InCode application);

    void rename(String from, String to);

    void retire(String key);

    /** Leaves the job to the API. */
    void release(String key);
}
