package dev.croniq.store.contract;

import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.Claim;
import dev.croniq.plugin.model.Execution.Outcome;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.ExecutionBuilder;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.LogLine;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.ExecutionFilter;
import dev.croniq.plugin.store.Snapshot;
import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.Term;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A fresh store and term for each test, and short ways to fill them. */
@Timeout(120)
public abstract class StoreFixture {
    protected static final Instant NOW = Instant.parse("2027-03-10T12:00:00Z");

    protected final Ids ids = new Ids(new SplittableRandom(1));
    protected Vertx vertx;
    protected Store store;
    protected Term term;

    @TempDir
    protected Path directory;

    private final List<Store> opened = new ArrayList<>();

    /** Opens the store under test. It starts empty in each test, and further calls in that test reach the same data. */
    protected abstract Future<Store> open(Vertx vertx, Path directory);

    @BeforeEach
    protected void openStore() {
        vertx = Vertx.vertx();
        store = openAnother();
        term = await(store.lead());
    }

    @AfterEach
    protected void closeStores() {
        opened.forEach(each -> await(each.close()));
        await(vertx.close());
    }

    protected Store openAnother() {
        return closedAfterwards(open(vertx, directory));
    }

    protected Store closedAfterwards(Future<Store> opening) {
        Store another = await(opening);
        opened.add(another);
        return another;
    }

    protected void restart() {
        await(store.close());
        store = openAnother();
        term = await(store.lead());
    }

    protected static <T> T await(Future<T> future) {
        return future.await();
    }

    protected Snapshot load() {
        return await(term.load(Set.of("job"), Instant.EPOCH));
    }

    protected void commit(Batch batch) {
        await(term.commit(batch));
    }

    protected void create(Execution... executions) {
        create(List.of(executions));
    }

    protected void create(List<Execution> executions) {
        commit(Batch.EMPTY.withCreated(executions));
    }

    protected List<Execution> all() {
        return await(store.history().executions(ExecutionFilter.newest(100_000)));
    }

    protected Execution queued(String jobKey, Instant at) {
        return new Execution(
                ids.next(at),
                jobKey,
                Execution.Origin.TRIGGER,
                null,
                null,
                at,
                at,
                1,
                Map.of(),
                Execution.Overrides.NONE,
                null,
                State.QUEUED,
                null,
                null);
    }

    protected static Execution claimed(Execution execution, String runnerId) {
        return execution.in(
                State.CLAIMED, new Claim(runnerId, execution.fireAt().plusMillis(5)), null);
    }

    /** It waited 5 ms and ran for 100 ms. */
    protected static Execution ended(Execution execution, State state) {
        Claim claim = execution.claim() == null ? claimed(execution, "runner").claim() : execution.claim();
        return execution.in(state, claim, new Outcome(claim.at().plusMillis(100), 100L, null, null, null));
    }

    protected Execution completed(String jobKey, Instant at) {
        return ended(queued(jobKey, at), State.COMPLETED);
    }

    protected static Execution keyed(Execution execution, String key) {
        return ExecutionBuilder.builder(execution).idempotencyKey(key).build();
    }

    protected Skip skip(String jobKey, Instant from, Instant to) {
        return new Skip(ids.next(from), jobKey, "dsl:" + jobKey, from, to, 2, Skip.Reason.PAUSED, null);
    }

    protected AuditEvent event(Instant at) {
        return new AuditEvent(ids.next(at), "user", "admin", "job.create", "job", "report", null);
    }

    protected static LogLine line(String message) {
        return new LogLine(0, NOW, "info", message, Map.of());
    }

    protected static Document document(String kind, String id, String json) {
        return new Document(new Document.Key(kind, id), json);
    }
}
