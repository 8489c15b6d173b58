package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.Croniq;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Tasks;
import dev.croniq.plugin.store.Document;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs that wait on disk alone behave as those in memory do. */
class ParkedRunsTest extends TaskFixture {
    private String more = "job a:file { disabled }";
    private boolean held;

    @Override
    public String moreCroniqfile() {
        return more;
    }

    @Override
    public Croniq.Builder configure(Croniq.Builder builder) {
        return builder.maintenance(held);
    }

    @Test
    void theyAreListedCountedAndCancelledAndRunAfterARestart() throws IOException {
        put("a:file", "runs", TOMORROW);
        put("a:file", "goes", TOMORROW);
        String trigger = admin.post("/v1/trigger", "{'job_key': 'a:file', 'run_at': '%s'}", TOMORROW)
                .get("execution_id");
        parked(3);
        restart();

        assertWaiting("a:file", 3);
        assertHas(admin.get("/health"), "{'queued': 3}");
        assertHas(admin.get("/v1/executions/" + trigger), "{'state': 'queued'}");
        admin.post("/v1/executions/" + trigger + "/cancel", "{}").expect(200);
        admin.delete(path("a:file", "goes")).expect(200);
        assertWaiting("a:file", 1);
        pass(DAY);
        assertThat(runDue()).containsExactly("runs");
        assertWaiting("a:file", 0);
        assertThat(croniq.host().store().documents().list("shelf").await()).isEmpty();
    }

    @Test
    void theyFollowARenameAndGoWithTheirJobThoughItsKeyIsTakenAgain() throws IOException {
        job("a:old");
        job("b:gone");
        put("a:old", "one", TOMORROW);
        String dropped = put("b:gone", "one", TOMORROW).get("execution_id").asText();
        parked(2);

        admin.post("/v1/jobs/a:old/rename", "{'new_key': 'a:new'}").expect(200);
        admin.delete("/v1/jobs/b:gone").expect(204);
        job("a:old");
        job("b:gone");
        put("b:gone", "one", TOMORROW.plus(DAY));
        admin.ask(path("a:old", "one")).expect(404);
        admin.put(path("a:new", "one"), "{'payload': 1}").expect(200);
        restart();

        pass(DAY);
        assertThat(due().findValuesAsText("job_key")).containsExactly("a:new");
        assertHas(admin.get("/v1/executions/" + dropped), "{'state': 'cancelled', 'error': 'its job was removed'}");
        assertWaiting("b:gone", 1);
    }

    @Test
    void aRetiredJobKeepsThemForAWeek() throws IOException {
        String declared = more;
        put("a:file", "one", TOMORROW);
        put("a:file", "two", TOMORROW);
        String late = put("a:file", "late", START.plus(DAY.multipliedBy(30)))
                .get("execution_id")
                .asText();
        parked(3);
        more = "";
        restart();
        pass(DAY);

        assertThat(runDue()).isEmpty();
        assertHas(admin.put(path("a:file", "one"), "{}").expect(404).json(), "{'error': 'job_retired'}");
        assertHas(admin.get(path("a:file", "one")), "{'state': 'queued'}");
        admin.delete(path("a:file", "two")).expect(200);
        more = declared;
        restart();
        assertThat(runDue()).containsExactly("one");

        more = "";
        restart();
        now = now.plus(DAY.multipliedBy(8));
        restart();
        settle();
        assertHas(admin.get("/v1/executions/" + late), "{'state': 'cancelled'}");
    }

    @Test
    void afterARestoreThoseThatMayHaveRunAreShownAndCanBeDropped() throws IOException {
        put("a:file", "early", TOMORROW);
        put("a:file", "late", TOMORROW.plus(DAY));
        parked(2);
        stop();
        now = now.plus(DAY);
        held = true;
        start();

        assertHas(
                admin.get("/v1/maintenance/held").at("/jobs/0"),
                "{'job_key': 'a:file', 'queued': 1, 'later': 1, 'to': '%s'}",
                TOMORROW);
        admin.post("/v1/maintenance/drop", "{'job_keys': ['a:*']}").expect(200);
        settle();
        assertHas(admin.get(path("a:file", "early")), "{'state': 'cancelled'}");
        assertHas(admin.get(path("a:file", "late")), "{'state': 'queued'}");
    }

    @Test
    void aDamagedRecordOfThemLosesNone() throws IOException {
        put("a:file", "one", TOMORROW);
        parked(1);
        var documents = croniq.host().store().documents();
        Document shelf = documents.list("shelf").await().get(0);
        documents.replace(shelf, new Document(shelf.key(), "{")).await();
        restart();

        settle();
        assertWaiting("a:file", 1);
        pass(DAY);
        assertThat(runDue()).containsExactly("one");
    }

    @Test
    void manyCallersAtOnceAndAClockThatJumpsNeitherLoseNorDoubleATask() throws IOException {
        Random random = new Random(1);
        Map<String, Instant> waiting = new HashMap<>();
        for (int step = 0; step < 40; step++) {
            Tasks tasks = croniq.operations().tasks();
            List<Future<?>> calls = new ArrayList<>();
            for (int call = 0; call < 10; call++) {
                String id = "t" + random.nextInt(25);
                Instant at = now.plusSeconds(1 + random.nextInt(3600));
                if (random.nextInt(4) == 0) {
                    Future<?> cancel = tasks.cancel(Caller.SYSTEM, new Tasks.Id("a:file", id));
                    calls.add(waiting.remove(id) == null ? cancel.otherwiseEmpty() : cancel);
                } else {
                    boolean fresh = waiting.put(id, at) == null;
                    calls.add(tasks.put(Caller.SYSTEM, new Tasks.Put("a:file", id, at, null, null, null))
                            .map(task -> assertThat(task.created()).isEqualTo(fresh)));
                }
            }
            Future.all(calls).await();
            pass(Duration.ofSeconds(random.nextInt(400)));
            if (step % 13 == 12) {
                restart();
            }
            List<String> due = waiting.keySet().stream()
                    .filter(id -> !waiting.get(id).isAfter(now))
                    .toList();
            assertThat(runDue()).as("step %d", step).containsExactlyInAnyOrderElementsOf(due);
            due.forEach(waiting::remove);
        }
        pass(DAY.multipliedBy(-400));
        assertWaiting("a:file", waiting.size());
        pass(DAY.multipliedBy(800));
        assertThat(runDue()).containsExactlyInAnyOrderElementsOf(waiting.keySet());
    }

    @Test
    void moreThanAPageThatIsDueAtOneMomentAllComesBack() {
        Tasks tasks = croniq.operations().tasks();
        Future.all(IntStream.range(0, 2100)
                        .mapToObj(n ->
                                tasks.put(Caller.SYSTEM, new Tasks.Put("a:file", "t" + n, TOMORROW, null, null, null)))
                        .toList())
                .await();
        parked(2100);
        pass(DAY);
        settle();
        assertThat(onShelves()).isZero();
        assertHas(admin.get("/v1/jobs/a:file"), "{'queued': 2100}");
    }
}
