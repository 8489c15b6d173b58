package dev.croniq.alerts;

import org.jspecify.annotations.Nullable;

/** What alerts are about: a job, a runner, or the server's maintenance. */
record Subject(String id, @Nullable String jobKey) {
    static final Subject MAINTENANCE = new Subject("maintenance", null);

    static Subject job(String key) {
        return new Subject("job:" + key, key);
    }

    /** A job that runs on each runner fails and recovers on each by itself. */
    static Subject job(String key, @Nullable String runnerId) {
        return runnerId == null ? job(key) : new Subject("job:" + key + " on " + runnerId, key);
    }

    static Subject runner(String id) {
        return new Subject("runner:" + id, null);
    }
}
