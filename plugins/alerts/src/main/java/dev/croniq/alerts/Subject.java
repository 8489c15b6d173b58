package dev.croniq.alerts;

import dev.croniq.plugin.model.Renames;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What alerts are about: a job, a runner, a channel, or the server's maintenance. */
record Subject(String id, @Nullable String jobKey) {
    static final Subject MAINTENANCE = new Subject("maintenance", null);

    static Subject job(String key) {
        return new Subject("job:" + key, key);
    }

    /** A job that runs on each runner fails and recovers on each by itself. */
    static Subject job(String key, @Nullable String runnerId) {
        return runnerId == null ? job(key) : new Subject("job:" + key + " on " + runnerId, key);
    }

    /** The jobs that a job's subject may be about, since a key may itself hold " on ". */
    static Stream<String> jobKeysOf(String id) {
        return Stream.of(id, id.replaceFirst("(.*) on .*", "$1")).map(whole -> whole.substring("job:".length()));
    }

    /** The id that the subject gets, if it is about one of these jobs. */
    static Optional<String> renamed(String id, Renames renames) {
        return (id.startsWith("job:") ? jobKeysOf(id) : Stream.<String>empty())
                .filter(renames::moves)
                .findFirst()
                .map(key ->
                        job(renames.key(key)).id() + id.substring(job(key).id().length()));
    }

    static Subject channel(String name) {
        return new Subject("channel:" + name, null);
    }

    static Subject runner(String id) {
        return new Subject("runner:" + id, null);
    }
}
