package dev.croniq.engine.state;

import dev.croniq.plugin.store.Document;

/** The kinds of document in which the engine keeps its small records. Their names are part of the stored format. */
public enum Kind {
    JOB("job"),
    JOB_STATUS("job-status"),
    SCHEDULE("schedule"),
    CALENDAR("calendar"),
    SEEN_CALENDAR("seen-calendar"),
    RUNNER("runner"),

    MERGED_KEY("merged-key"),
    SHELF("shelf"),
    /** A cancelled execution whose runner has not let go of it. */
    STOPPING("stopping"),
    BOOT("boot"),
    CHAIN("chain"),
    ROUND("round"),
    BACKFILL("backfill"),
    BACKFILL_SLOTS("backfill-slots"),
    SECRETS_CHECK("secrets-check"),
    NEEDED("needed-plugin"),
    MAINTENANCE("maintenance");

    public final String stored;

    Kind(String stored) {
        this.stored = stored;
    }

    public Document.Key key(String id) {
        return new Document.Key(stored, id);
    }
}
