package dev.croniq.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.runner.JobFailure;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TestJobTest {
    private final TestJob job = TestJob.of("feed:sync").withState(Map.of("cursor", "7"));

    @Test
    void itKeepsWhatTheHandlerReported() throws Exception {
        job.withMetadata(Map.of("feed", "news")).withAttempt(2).run(run -> {
            run.log(run.metadata().get("feed") + " " + run.attempt());
            run.progress("half");
            run.setState(Map.of("cursor", run.state().get("cursor") + "0"));
        });

        assertThat(job.logs()).containsExactly("news 2");
        assertThat(job.lastProgress()).isEqualTo("half");
        assertThat(job.state()).isEqualTo(Map.of("cursor", "70"));
    }

    @Test
    void aFailureIsThrownAndLeavesTheState() {
        assertThatThrownBy(() -> job.run(run -> {
                    run.setState(Map.of());
                    throw new JobFailure("no feed");
                }))
                .hasMessage("no feed");

        assertThat(job.state()).isEqualTo(Map.of("cursor", "7"));
    }

    @Test
    void aCancelReachesActionsFromBeforeAndAfterIt() {
        job.onCancel(() -> job.log("before"));
        job.cancel().cancel().onCancel(() -> job.log("after"));

        assertThat(job.isCancelled()).isTrue();
        assertThat(job.logs()).containsExactly("before", "after");
    }
}
