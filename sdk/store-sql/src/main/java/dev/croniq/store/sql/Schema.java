package dev.croniq.store.sql;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One version of the tables, as the resources {@code 1.sql}, {@code 2.sql} and so on define it. A command that only
 * reads works on an older one as it is, which holds as long as migrations only add, and rename to a word of their own.
 */
public record Schema(int version) {
    public static final Schema LATEST = new Schema(3);

    /** Answers 0 before the first migration. */
    public static final String VERSION = "SELECT coalesce(max(version), 0) FROM migrations";

    private static final Pattern CREATE = Pattern.compile("^CREATE TABLE (\\w+)", Pattern.MULTILINE);
    private static final Pattern RENAME = Pattern.compile("ALTER TABLE (\\w+) RENAME COLUMN (\\w+) TO (\\w+)");

    private static final Pattern ADD = Pattern.compile("ALTER TABLE (\\w+) ADD COLUMN (\\w+)");

    /** Refuses a version that a later Croniq wrote. */
    public static Schema known(int version) {
        if (version > LATEST.version) {
            throw new SetupException(
                    "the database has schema version %d, but this Croniq knows only version %d; upgrade Croniq, or restore a backup"
                            .formatted(version, LATEST.version));
        }
        return new Schema(version);
    }

    public boolean isLatest() {
        return version == LATEST.version;
    }

    /** Refuses to go on once another process has changed the schema. */
    void require(int found) {
        if (!equals(known(found))) {
            throw new SetupException(
                    "the database's schema has changed from version %d to %d; start again".formatted(version, found));
        }
    }

    boolean hasTasks() {
        return version >= 3;
    }

    boolean hasCommitLog() {
        return version >= 2;
    }

    /** The statement of the migration that gives logs their summaries, unless there are any. */
    static String summariseLogs() {
        return find(Pattern.compile("INSERT INTO log_summaries[^;]*"), 3, 3)
                .get(0)
                .group();
    }

    /** In the order of their creation. */
    List<String> tables() {
        return find(CREATE, 1, version).stream().map(found -> found.group(1)).toList();
    }

    /** The statement, which is written for the latest schema, with this one's names. */
    String adapt(String sql) {
        String adapted = sql;
        List<MatchResult> renames = renamesSince();
        for (int at = renames.size() - 1; at >= 0; at--) {
            adapted = adapted.replaceAll(
                    "\\b" + renames.get(at).group(3) + "\\b", renames.get(at).group(2));
        }
        return adapted;
    }

    /** The write without the columns that came later. Only upserts have gained any, and those stand last. */
    Bulk adapt(Bulk bulk) {
        if (isLatest()) {
            return bulk;
        }
        List<String> later = find(ADD, version + 1, LATEST.version).stream()
                .filter(added -> added.group(1).equals(bulk.table()))
                .map(added -> added.group(2))
                .toList();
        return later.isEmpty()
                ? bulk
                : Bulk.upsert(
                        bulk.table(),
                        bulk.keys(),
                        bulk.values().stream()
                                .filter(column -> !later.contains(column.name()))
                                .toList());
    }

    /** What the latest schema calls a column of this one. */
    String latestName(String table, String column) {
        String name = column;
        for (MatchResult rename : renamesSince()) {
            if (rename.group(1).equals(table) && rename.group(2).equals(name)) {
                name = rename.group(3);
            }
        }
        return name;
    }

    private List<MatchResult> renamesSince() {
        return isLatest() ? List.of() : find(RENAME, version + 1, LATEST.version);
    }

    private static List<MatchResult> find(Pattern pattern, int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(Schema::script)
                .flatMap(script -> pattern.matcher(script).results())
                .toList();
    }

    /** What leads to this version from the one before, without comments. */
    static String script(int version) {
        try (InputStream script = requireNonNull(Schema.class.getResourceAsStream(version + ".sql"))) {
            return new String(script.readAllBytes(), StandardCharsets.UTF_8).replaceAll("--.*", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
