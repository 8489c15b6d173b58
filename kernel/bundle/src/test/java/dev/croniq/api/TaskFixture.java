package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.feature.reports.SchedulerView;
import dev.croniq.feature.tasks.Shelf;
import dev.croniq.testing.ServerFixture;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Short ways to put tasks, and to wait until they have gone to disk or come back. */
abstract class TaskFixture extends ServerFixture {
    static final Duration DAY = Duration.ofDays(1);
    static final Instant TOMORROW = START.plus(DAY);

    static String path(String job, String id) {
        return "/v1/jobs/" + job + "/tasks/" + id;
    }

    JsonNode put(String job, String id, Instant at) {
        return admin.put(path(job, id), "{'run_at': '%s'}", at).expect(201).json();
    }

    /** Lets a second pass, and waits until so many runs are on disk alone. */
    void parked(int count) {
        until(() -> {
            pass(Duration.ofSeconds(1));
            return onShelves() == count;
        });
    }

    int onShelves() {
        return croniq.host().store().documents().list("shelf").await().stream()
                .mapToInt(shelf -> shelf.as(Shelf.class).count())
                .sum();
    }

    void settle() {
        until(() -> !croniq.host().read(SchedulerView::isRecalling).await());
    }

    /** The work that is due, which the runner r1 then holds. */
    JsonNode due() {
        settle();
        return poll(admin, "r1", ", 'max_inflight': 1000, 'job_keys': ['a:*', 'b:*']");
    }

    /** Runs all that is due, and answers the tasks' ids. */
    List<String> runDue() {
        List<String> ran = new ArrayList<>();
        for (JsonNode work : due()) {
            ran.add(work.at("/metadata/__task_id").asText());
            finish(work.get("execution_id").asText(), "success", 1);
        }
        return ran;
    }

    void assertWaiting(String job, int count) {
        assertThat(admin.get("/v1/jobs/" + job).get("queued").asInt()).isEqualTo(count);
        assertThat(admin.get("/v1/executions?state=queued&limit=1000&job_key=" + job))
                .hasSize(count);
    }

    private static void until(Callable<Boolean> done) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .until(done);
    }
}
