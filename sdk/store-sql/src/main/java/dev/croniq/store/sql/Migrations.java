package dev.croniq.store.sql;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.SetupException;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Brings the schema up to date from the resources {@code 1.sql}, {@code 2.sql} and so on, in one transaction. */
final class Migrations {
    private static final int LATEST = 2;
    private static final Sql VERSION = Sql.of("SELECT coalesce(max(version), 0) FROM migrations");

    private Migrations() {}

    /** Looks first, so that a command beside a busy server need not wait for the lock. A new database has no table yet. */
    static Future<Void> apply(Database database) {
        return database.count(VERSION)
                .transform(version -> version.succeeded() && version.result() == LATEST
                        ? Future.succeededFuture()
                        : applyUnderLock(database));
    }

    /** In the order of their creation. */
    static List<String> tables() {
        Pattern create = Pattern.compile("^CREATE TABLE (\\w+)", Pattern.MULTILINE);
        return IntStream.rangeClosed(1, LATEST)
                .mapToObj(Migrations::read)
                .flatMap(script -> create.matcher(script).results())
                .map(found -> found.group(1))
                .toList();
    }

    private static Future<Void> applyUnderLock(Database database) {
        Dialect dialect = database.dialect();
        return database.transaction(session -> Futures.inTurn(
                        dialect.schemaLock().stream().toList(), session::run)
                .compose(locked -> session.run("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)"))
                .compose(created -> session.list(VERSION, row -> row.getInteger(0)))
                .compose(version -> Futures.inTurn(statementsAfter(version.get(0), dialect), session::run))
                .mapEmpty());
    }

    private static List<String> statementsAfter(int current, Dialect dialect) {
        if (current > LATEST) {
            throw new SetupException(
                    "the database has schema version %d, but this Croniq knows only version %d; upgrade Croniq, or restore a backup"
                            .formatted(current, LATEST));
        }
        List<String> statements = new ArrayList<>();
        for (int version = current + 1; version <= LATEST; version++) {
            String script = read(version).replaceAll("--.*", "");
            for (var word : dialect.schemaWords().entrySet()) {
                script = script.replace("{" + word.getKey() + "}", word.getValue());
            }
            Pattern.compile(";\\s*\\n")
                    .splitAsStream(script)
                    .map(String::strip)
                    .filter(sql -> !sql.isEmpty())
                    .forEach(statements::add);
            statements.add("INSERT INTO migrations (version) VALUES (" + version + ")");
        }
        return statements;
    }

    private static String read(int version) {
        try (InputStream script = requireNonNull(Migrations.class.getResourceAsStream(version + ".sql"))) {
            return new String(script.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
