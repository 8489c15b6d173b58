package dev.croniq.engine;

import static dev.croniq.engine.World.at;
import static dev.croniq.engine.World.pollBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.engine.flows.RequestedRuns;
import dev.croniq.engine.state.Delivery;
import dev.croniq.engine.state.EngineSettings;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.PollRequest;
import dev.croniq.feature.reports.Obstacle;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Routing;
import dev.croniq.plugin.store.Batch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DispatchTest {
    @Test
    void aPollThatOnlyBringsResultsDoesNotWidenWhatItsRunnerAsksFor() {
        World narrow = new World("job a:b { disabled }");
        narrow.poll(World.pollBy("r").withJobKeys(List.of("other:*")));
        narrow.poll(World.pollBy("r").withMaxInflight(0));

        UUID id = narrow.trigger("a:b");

        Obstacle obstacle = narrow.ask(engine -> engine.obstacle(id).orElseThrow());
        assertThat(obstacle.cause()).isEqualTo(Obstacle.Cause.NO_RUNNER);
    }

    @Test
    void aRunnerNeedsEveryRequiredCapabilityAndNoExcludedOne() {
        var world = new World("job a:b { disabled; runner { require x; require y; exclude spot } }");
        world.trigger("a:b");
        assertThat(world.take("r1", "x")).isEmpty();
        assertThat(world.take("r2", "x", "y", "spot")).isEmpty();
        assertThat(world.take("r3", "x", "y", "z")).hasSize(1);
    }

    @Test
    void commandsGoToShellRunnersAndThoseGetNothingElse() {
        var world = new World("job a:shell { disabled; runner shell { command \"true\" } }\njob a:code { disabled }");
        world.trigger("a:shell");
        world.trigger("a:code");
        assertThat(world.poll(pollBy("sh", "shell-runner").withMaxInflight(5)).work())
                .extracting(work -> work.command().command())
                .containsExactly("true");
        world.trigger("a:shell");
        assertThat(world.takeOne("sdk").jobKey()).isEqualTo("a:code");
    }

    @Test
    void aPollGetsOnlyTheKeysThatItAsksForAndItsClientMayUse() {
        var world = new World("job a:one { disabled }\njob a:two { disabled }\njob b:one { disabled }");
        Stream.of("a:one", "a:two", "b:one").forEach(world::trigger);
        PollRequest request =
                pollBy("r").withMaxInflight(5).withJobKeys(List.of("*:one")).withAllowedJobKeys(List.of("a:*"));
        assertThat(World.executionsOf(world.poll(request)))
                .extracting(Execution::jobKey)
                .containsExactly("a:one");
    }

    @Test
    void aPinnedJobWaitsForItsRunner() {
        var world = new World("");
        world.ask(engine -> engine.catalog().saveJob(Job.named("a:b").withRouting(Routing.ANY.withRunnerId("mine"))));
        world.trigger("a:b");
        assertThat(world.take("other")).isEmpty();
        assertThat(world.take("mine")).hasSize(1);
    }

    @Test
    void oneTriggerWakesOneRunnerAndWorkSpreads() {
        var world = new World("job a:b { disabled }");
        List<World.OpenPoll> polls = Stream.of("r1", "r2", "r3")
                .map(id -> world.open(pollBy(id).withMaxInflight(10).withMaxWait(null)))
                .toList();
        world.trigger("a:b");
        assertThat(polls).filteredOn(poll -> poll.delivery != null).hasSize(1);
        world.tell(engine ->
                IntStream.range(0, 4).forEach(i -> engine.triggers().trigger(RequestedRuns.Request.plain("a:b"))));
        assertThat(polls).extracting(poll -> poll.delivery.work().size()).containsExactly(1, 2, 2);
    }

    @Test
    void aRowThatIsCreatedAndClaimedInOneBatchIsWrittenOnce() {
        var world = new World("job a:b { disabled }");
        world.open(pollBy("r").withMaxWait(null));
        Batch batch = world.ask(engine -> {
            engine.triggers().trigger(RequestedRuns.Request.plain("a:b"));
            return engine.flush().batch();
        });
        assertThat(batch.created()).extracting(Execution::state).containsExactly(State.CLAIMED);
        assertThat(batch.updated()).isEmpty();
    }

    @Test
    void aPollWaitsOnlyAsLongAsItAsksAndTheLeaseAllows() {
        var world = new World("");
        World.OpenPoll brief = world.open(pollBy("r").withMaxWait(Duration.ofMillis(250)));
        World.OpenPoll patient = world.open(pollBy("r").withMaxWait(null));
        world.pass("250ms");
        assertThat(brief.delivery).isNotNull();
        assertThat(patient.delivery).isNull();
        world.pass("20s");
        assertThat(patient.delivery).isNotNull();
    }

    @Test
    void aRecalledPollTakesNoMoreWork() {
        var world = new World("job a:b { disabled }");
        World.OpenPoll parked = world.open(pollBy("r").withMaxWait(null));
        world.poll(pollBy("r").withMaxInflight(0).withRecall(true));
        world.trigger("a:b");
        assertThat(parked.delivery.work()).isEmpty();
    }

    @Test
    void preferPicksAmongWaitingRunnersButNeverWaits() {
        var world = new World("job a:b { disabled; runner { prefer ssd } }");
        World.OpenPoll plain = world.open(pollBy("plain").withMaxWait(null));
        World.OpenPoll fast = world.open(pollBy("fast", "ssd").withMaxWait(null));
        world.trigger("a:b");
        assertThat(fast.delivery.work()).hasSize(1);
        world.trigger("a:b");
        assertThat(plain.delivery.work()).hasSize(1);
    }

    @Test
    void stickyPicksTheLastRunner() {
        var world = new World("job a:b { disabled; runner { sticky } }");
        world.trigger("a:b");
        world.succeed(world.takeOne("last"));
        world.open(pollBy("other").withMaxWait(null));
        World.OpenPoll last = world.open(pollBy("last").withMaxWait(null));
        world.trigger("a:b");
        assertThat(last.delivery.work()).hasSize(1);
    }

    @Test
    void priorityGoesFirstUntilWaitingOutranksIt() {
        var world = new World(
                "job a:low { disabled; priority low }\njob a:normal { disabled }\njob a:high { disabled; priority high }");
        Stream.of("a:low", "a:normal", "a:high").forEach(world::trigger);
        assertThat(World.executionsOf(world.poll(pollBy("r").withMaxInflight(2))))
                .extracting(Execution::jobKey)
                .containsExactly("a:high", "a:normal");
        world.take("r").forEach(world::succeed);
        world.disk.unfinished.values().stream().toList().forEach(world::succeed);
        world.trigger("a:low");
        world.pass("10m");
        world.trigger("a:high");
        assertThat(world.take("r")).extracting(Execution::jobKey).containsExactly("a:low", "a:high");
    }

    @Test
    void limitsHoldBackTheirOwnJobsOnly() {
        var world = new World("""
                concurrency_group db { max_concurrent 2 }
                job a:two { disabled; max_concurrent 2 }
                job db:x { disabled; concurrency_group db }
                job db:y { disabled; concurrency_group db }
                job a:free { disabled }""");
        Stream.of("a:two", "a:two", "a:two", "db:x", "db:x", "db:y", "a:free").forEach(world::trigger);
        List<Execution> first = world.take("r");
        assertThat(first).extracting(Execution::jobKey).containsExactly("a:two", "a:two", "db:x", "db:x", "a:free");
        World.OpenPoll waiting = world.open(pollBy("r").withMaxWait(null));
        world.succeed(first.get(2));
        assertThat(World.executionsOf(waiting.delivery))
                .extracting(Execution::jobKey)
                .containsExactly("db:y");
        world.succeed(first.get(0));
        assertThat(world.takeOne("r").jobKey()).isEqualTo("a:two");
    }

    @Test
    void overlapSkipHoldsAcrossRunnersAndIsRecorded() {
        var world = new World("job a:b { every 10 seconds; overlap skip }");
        world.pass("10s");
        Execution run = world.takeOne("r1");
        world.pass("30s");
        assertThat(world.take("r2")).isEmpty();
        world.succeed(run);
        world.pass("10s");
        assertThat(world.takeOne("r2").scheduledFor()).isEqualTo(at("12:00:50"));
        assertThat(world.skips()).containsExactly("OVERLAP 3 12:00:20..12:00:40");
    }

    @Test
    void overlapReplaceCancelsTheRunningAttemptFirst() {
        var world = new World("job a:b { every 10 seconds; overlap replace }");
        world.pass("10s");
        Execution old = world.takeOne("r");
        world.pass("10s");
        Delivery told = world.poll(pollBy("r").withMaxInflight(5).withInflight(List.of(old.id())));
        assertThat(told).isEqualTo(new Delivery(List.of(), List.of(old.id())));
        world.fail(old);
        assertThat(world.takeOne("r").scheduledFor()).isEqualTo(at("12:00:20"));
    }

    @Test
    void queueTtlCancelsWhatWaitedTooLong() {
        var world = new World("job a:b { disabled; queue_ttl 1m }");
        UUID old = world.trigger("a:b");
        world.pass("45s");
        UUID fresh = world.trigger("a:b");
        world.pass("17s");
        assertThat(world.stored(old).outcome().error()).contains("queue_ttl of 1m");
        assertThat(world.takeOne("r").id()).isEqualTo(fresh);
    }

    @Test
    void coalesceMergesPlainTriggersIntoAWaitingRunOnly() {
        var world = new World("job a:b { disabled; coalesce }");
        UUID first = world.trigger("a:b");
        assertThat(world.trigger(RequestedRuns.Request.plain("a:b")))
                .isEqualTo(new RequestedRuns.Result(first, 1, false, true));
        var withMetadata = new Execution.Overrides(List.of(), List.of(), null, true);
        assertThat(world.trigger(new RequestedRuns.Request("a:b", Map.of("k", "v"), withMetadata, null, null))
                        .coalesced())
                .isFalse();
        world.take("r");
        assertThat(world.trigger("a:b")).isNotEqualTo(first);
    }

    @Test
    void coalesceScheduleMergesFiresToo() {
        var world = new World("job a:b { every 1 minute; coalesce schedule }");
        world.pass("3m");
        assertThat(world.fires()).containsExactly(at("12:01"));
        assertThat(world.skips()).containsExactly("COALESCED 2 12:02..12:03");
    }

    @Test
    void aKeyCountsWhileItsRunIsUnfinishedOrRecent() {
        var world = new World("job a:b { disabled }");
        var keyed = new RequestedRuns.Request("a:b", Map.of(), Execution.Overrides.NONE, "k", null);
        UUID first = world.trigger(keyed).executionId();
        world.pass("20m");
        assertThat(world.trigger(keyed).executionId()).isEqualTo(first);
        world.succeed(world.takeOne("r"));
        UUID second = world.trigger(keyed).executionId();
        world.succeed(world.takeOne("r"));
        world.restartAfter("9m");
        assertThat(world.trigger(keyed)).isEqualTo(new RequestedRuns.Result(second, 0, true, false));
        assertThat(second).isNotEqualTo(first);
    }

    @Test
    void theSignsOfLifeOfAllRunnersShareOneCommitAMinute() {
        var world = new World("job a:b { disabled }");
        for (int second = 0; second < 130; second++) {
            world.take("r" + second % 10);
            world.pass("1s");
            if (second == 9) {
                world.disk.commits = 0;
            }
        }
        assertThat(world.disk.commits).isEqualTo(2);

        world.restartAfter("0s");
        List<RunnerReport> runners = world.ask(engine -> engine.work().runners());
        assertThat(runners)
                .hasSize(10)
                .allMatch(runner -> runner.profile().lastSeenAt().isAfter(at("12:01:45")));
    }

    @Test
    void theKeyOfAMergedTriggerOutlastsARestartButNotItsWindow() {
        var world = new World("job a:b { disabled; coalesce }");
        var keyed = new RequestedRuns.Request("a:b", Map.of(), Execution.Overrides.NONE, "k", null);
        UUID waiting = world.trigger("a:b");
        assertThat(world.trigger(keyed).coalesced()).isTrue();
        world.succeed(world.takeOne("r"));
        world.restartAfter("1m");
        assertThat(world.trigger(keyed)).isEqualTo(new RequestedRuns.Result(waiting, 0, true, false));
        world.pass("10m");
        assertThat(world.documents(Kind.MERGED_KEY)).isEmpty();
    }

    @Test
    void aTriggerForLaterWaitsForItsTime() {
        var world = new World("job a:b { disabled }");
        world.trigger(new RequestedRuns.Request("a:b", Map.of(), Execution.Overrides.NONE, null, at("13:00")));
        world.restartAfter("59m");
        assertThat(world.take("r")).isEmpty();
        world.pass("1m");
        assertThat(world.takeOne("r").scheduledFor()).isEqualTo(at("13:00"));
    }

    @Test
    void triggersAreRefusedPastTheJobsDepthAndTheServersBacklog() {
        var world = new World("job a:b { disabled; max_queue_depth 1 }\njob a:c { disabled }");
        world.settings = EngineSettings.DEFAULT.withMaxBacklog(2);
        world.restartAfter("0s");
        world.trigger("a:b");
        assertThatThrownBy(() -> world.trigger("a:b")).hasMessageContaining("max_queue_depth of 1");
        world.trigger("a:c");
        assertThatThrownBy(() -> world.trigger("a:c")).hasMessageContaining("the server's limit");
        assertThatThrownBy(() -> world.trigger("a:unknown")).hasMessage("there is no job 'a:unknown'");
    }
}
