package dev.croniq.store.sql;

import dev.croniq.plugin.store.JobSelection;
import dev.croniq.runner.common.Glob;
import io.vertx.core.Future;
import java.util.List;
import java.util.Locale;

/** Turns a choice of jobs into SQL. Keys are matched in Java, since databases differ on patterns and letter case. */
final class JobConditions {
    /** Hops from one job to the next in the index, where DISTINCT would read all of it. */
    private static final String KEYS = """
            WITH RECURSIVE jobs (job_key) AS (
                SELECT min(job_key) FROM %1$s
                UNION ALL
                SELECT (SELECT min(job_key) FROM %1$s WHERE job_key > jobs.job_key) FROM jobs WHERE job_key IS NOT NULL)
            SELECT job_key FROM jobs WHERE job_key IS NOT NULL""";

    /** The condition that every job meets. */
    static final Sql ANY = Sql.of("TRUE");

    /** Each condition costs a search of its own, so one takes nearly as many keys as a statement may have values. */
    private static final int MOST_KEYS = 30_000;

    private JobConditions() {}

    /**
     * Conditions whose rows together are those of the jobs, with none twice.
     *
     * @param text what a key must contain, in any letter case
     */
    static Future<List<Sql>> of(Database database, String table, JobSelection jobs, String text) {
        String key = jobs.jobKey();
        boolean anyKey = key == null || key.isEmpty();
        if (anyKey && text.isEmpty() && jobs.globs().isEmpty()) {
            return Future.succeededFuture(List.of(ANY));
        }
        String pattern = key == null || anyKey ? "*" : key;
        Future<List<String>> known = Glob.hasWildcards(pattern)
                ? database.list(Sql.of(KEYS.formatted(table)), row -> row.getString(0))
                : Future.succeededFuture(List.of(pattern));
        String lowerText = text.toLowerCase(Locale.ROOT);
        return known.map(keys -> {
            List<String> matching = keys.stream()
                    .filter(each -> Glob.matches(pattern, each))
                    .filter(each -> each.toLowerCase(Locale.ROOT).contains(lowerText))
                    .filter(each -> jobs.globs().isEmpty() || Glob.matchesAny(jobs.globs(), each))
                    .toList();
            // Globs are a right, so a job that appears meanwhile must not slip through.
            if (anyKey && jobs.globs().isEmpty() && matching.size() == keys.size()) {
                return List.of(ANY);
            }
            return Sql.chunks(matching, MOST_KEYS).stream()
                    .map(chunk -> Sql.in("job_key", chunk))
                    .toList();
        });
    }
}
