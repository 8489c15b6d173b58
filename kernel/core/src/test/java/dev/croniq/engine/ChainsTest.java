package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChainsTest {

    @Test
    void theNextStepIsStoredWithTheResultAndKeepsItsPlannedTime() {
        var world = new World("job etl:load { after etl:extract }\njob etl:extract { every 1 hour }");
        world.pass("61m");
        Execution extract = world.takeOne("r");
        int commits = world.disk.commits;

        world.succeed(extract);

        assertThat(world.disk.commits).isEqualTo(commits + 1);
        world.restartAfter("1s");
        assertThat(world.takeOne("r"))
                .extracting(Execution::jobKey, Execution::scheduledFor, Execution::parentId)
                .containsExactly("etl:load", World.at("13:00"), extract.id());
    }

    @ParameterizedTest
    @CsvSource({"succeed, 'on:success on:always'", "fail, 'on:failure on:always'", "cancel, ''"})
    void aStepFollowsOnlyTheEndingThatItNames(String ending, String released) {
        var world = new World("""
                job a:first { disabled; retry fixed { max_attempts 2; delay 1s } }
                job on:success { after a:first }
                job on:failure { after a:first { on failure } }
                job on:always { after a:first { on always } }
                """);
        world.trigger("a:first");
        world.fail(world.takeOne("r"));
        world.pass("5s");
        Execution retry = world.takeOne("r");

        switch (ending) {
            case "succeed" -> world.succeed(retry);
            case "fail" -> world.fail(retry);
            default -> world.tell(engine -> engine.triggers().cancel(retry.id(), "ana"));
        }

        assertThat(world.take("r").stream().map(Execution::jobKey).collect(Collectors.joining(" ")))
                .isEqualTo(released);
    }

    @Test
    void aStepAfterSeveralJobsNeedsEachSinceItLastFired() {
        var world = new World("job a:x { disabled }\njob a:y { disabled }\njob a:both { after a:x a:y }");
        run(world, "a:x");
        run(world, "a:x");
        world.restartAfter("1m");
        run(world, "a:y");
        world.succeed(world.takeOne("r"));

        run(world, "a:y");
        assertThat(world.take("r")).isEmpty();
        run(world, "a:x");
        assertThat(world.takeOne("r").jobKey()).isEqualTo("a:both");
    }

    @Test
    void aFullQueueNeverRefusesAStepButAPauseSkipsIt() {
        var world =
                new World("job a:x { disabled }\njob a:next { after a:x; max_queue_depth 1; runner { require gpu } }");
        run(world, "a:x");
        run(world, "a:x");
        world.tell(engine -> engine.catalog().pause("a:next", "ana", null));
        run(world, "a:x");
        world.pass("1m");
        run(world, "a:x");

        assertThat(world.take("r", "gpu")).hasSize(2);
        assertThat(world.skips()).containsExactly("PAUSED 2 12:00..12:01");
    }

    @Test
    void aFireOnEachRunnerEndsWithTheLastAndFailsWithAny() {
        var world = new World("""
                job a:all { disabled; retry none; runner { each } }
                job on:success { after a:all }
                job on:failure { after a:all { on failure } }
                """);
        world.take("a");
        world.take("b");
        world.trigger("a:all");
        world.fail(world.takeOne("a"));
        world.restartAfter("1s");
        assertThat(world.take("a")).isEmpty();

        world.succeed(world.takeOne("b"));

        assertThat(world.takeOne("a").jobKey()).isEqualTo("on:failure");
    }

    @Test
    void aReplayOnOneRunnerReleasesNothingWhileAnotherHasFailed() {
        var world = new World("job a:all { disabled; retry none; runner { each } }\njob a:next { after a:all }");
        List<String> runners = List.of("a", "b");
        runners.forEach(world::take);
        world.trigger("a:all");
        runners.forEach(runner -> world.fail(world.takeOne(runner)));

        for (String runner : runners) {
            assertThat(world.take(runner)).isEmpty();
            world.restartAfter("1s");
            world.tell(engine -> engine.triggers()
                    .replay(world.disk.deadLetters.values().iterator().next(), false));
            world.succeed(world.takeOne(runner));
        }
        assertThat(world.takeOne("a").jobKey()).isEqualTo("a:next");
    }

    @Test
    void cyclesAndUnknownJobsAreRefusedInAFile() {
        assertThatThrownBy(() -> World.compile("job a:x { after a:z }\njob a:y { after a:x }\njob a:z { after a:y }"))
                .hasMessageContaining("this chain is a cycle: a:z after a:y after a:x after a:z");
        assertThatThrownBy(() -> World.compile("job a:x { after a:x }")).hasMessageContaining("a:x after a:x");
        assertThatThrownBy(() -> World.compile("job a:x { after a:laod }\njob a:load { disabled }"))
                .hasMessageContaining("unknown job 'a:laod'");
        assertThatThrownBy(() -> World.compile("job a:x { every 1 hour { on failure } }"))
                .hasMessageContaining("'on' is an option of 'after' only");
    }

    @Test
    void cyclesAndUnknownJobsAreRefusedInTheApiAndARemovedJobIsAFault() {
        var world = new World("");
        world.tell(engine -> Stream.of("a:x", "a:y").map(Job::named).forEach(engine.catalog()::saveJob));
        follow(world, "a:y", "a:x");

        assertThatThrownBy(() -> follow(world, "a:x", "a:y")).hasMessageContaining("a:x after a:y after a:x");
        assertThatThrownBy(() -> follow(world, "a:x", "a:none")).hasMessageContaining("no such job");
        world.tell(engine -> engine.catalog().removeJob("a:x"));
        assertThat(world.ask(engine -> engine.catalog().schedule("a:y")).fault())
                .contains("'a:x'");
    }

    private static void follow(World world, String job, String earlier) {
        world.tell(engine -> engine.catalog().saveSchedule(ScheduleDefinition.of(job, job, "after " + earlier)));
    }

    private static void run(World world, String job) {
        world.wall = world.wall.plusMillis(job.equals("a:y") ? 1 : 0);
        world.trigger(job);
        world.succeed(world.takeOne("r"));
    }
}
