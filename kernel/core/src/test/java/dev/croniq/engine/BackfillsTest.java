package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.engine.flows.Backfill;
import dev.croniq.feature.reports.Slots;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.Origin;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackfillsTest {
    private static final Instant FROM = Instant.parse("2026-01-01T00:00:00Z");

    @Test
    void slotsRunInOrderAFewAtATimeAcrossRestarts() {
        var world = new World("job a:b { every 1 hour; retry none }");
        UUID id = start(world, "a:b", 9, 2);
        List<Instant> ran = new ArrayList<>();

        for (List<Execution> taken = world.take("r"); !taken.isEmpty(); taken = world.take("r")) {
            assertThat(world.disk.unfinished).hasSizeLessThanOrEqualTo(2);
            world.restartAfter("1s");
            for (Execution execution : taken) {
                ran.add(execution.scheduledFor());
                if (ran.size() == 4) {
                    world.fail(execution);
                } else {
                    world.succeed(execution);
                }
            }
        }

        assertThat(ran).isEqualTo(hours(9).toList());
        assertThat(get(world, id))
                .extracting(Backfill::succeeded, Backfill::failed, Backfill::endedAt)
                .containsExactly(8, 1, world.wall);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "max_queue_depth 1",
                "overlap skip",
                "overlap replace",
                "singleton",
                "coalesce schedule",
                "priority low; singleton"
            })
    void aLiveFireIsNeverSkippedAndGoesFirst(String rule) {
        var world = new World("job a:b { every 1 minute; queue_ttl 30s; %s }".formatted(rule));
        UUID id = start(world, "a:b", 100, 2);
        world.pass("50s");
        Execution backfilling = world.poll(World.pollBy("r")).work().get(0).execution();
        world.pass("11s");

        world.succeed(backfilling);

        assertThat(world.poll(World.pollBy("r")).work().get(0).execution().origin())
                .isEqualTo(Origin.SCHEDULE);
        assertThat(world.skips()).isEmpty();
        assertThat(get(world, id).failed()).isZero();
    }

    @Test
    void aYearHoldsOnlyAFewExecutionsWhileLiveFiresStayOnTime() {
        var world = new World("job a:b { every 1 hour }");
        UUID id = start(world, "a:b", 8760, 2);

        while (get(world, id).endedAt() == null) {
            List<Execution> taken = world.take("r");
            assertThat(world.disk.unfinished).hasSizeLessThanOrEqualTo(3);
            world.pass("10s");
            taken.forEach(world::succeed);
        }

        assertThat(get(world, id).succeeded()).isEqualTo(8760);
        assertThat(world.disk.executions.values())
                .filteredOn(execution -> execution.origin() == Origin.SCHEDULE)
                .hasSize(12)
                .allMatch(fire -> fire.claim().at().equals(fire.scheduledFor()));
    }

    @Test
    void aPauseOfTheJobOrOfAStepHoldsItUntilThePauseEnds() {
        var world = new World("job a:b { every 1 hour }\njob a:next { after a:b }");
        UUID id = start(world, "a:b", 1, 1);
        for (String job : List.of("a:b", "a:next")) {
            world.tell(engine -> engine.catalog().pause(job, "ana", null));
        }
        world.restartAfter("1s");
        assertThat(world.take("r")).isEmpty();

        world.tell(engine -> engine.catalog().resume("a:b", null));
        world.succeed(world.takeOne("r"));
        world.tell(engine -> engine.catalog().resume("a:next", world.wall.plusSeconds(5)));
        assertThat(world.take("r")).isEmpty();
        assertThat(world.<List<String>>ask(engine -> engine.backfills().heldBy(id)))
                .containsExactly("a:next");

        world.pass("7s");
        world.succeed(world.takeOne("r"));
        assertThat(get(world, id).succeeded()).isOne();
    }

    @Test
    void aStepThatMemoryHasNoRoomForFailsItsSlot() {
        var world = new World("job a:b { every 1 hour }\njob a:next { after a:b }");
        UUID id = start(world, "a:b", 1, 1);
        Execution first = world.takeOne("r");
        world.settings = world.settings.withMaxBytes(-20 << 20);
        world.restartAfter("1s");
        world.succeed(first);

        assertThat(world.skips()).containsExactly("QUEUE_FULL 1 00:00..00:00");
        assertThat(get(world, id).failedSlots()).containsExactly(FROM);
    }

    @Test
    void aPlaceUnderTheJobsLimitStaysFree() {
        var world = new World("job a:b { every 1 hour; max_concurrent 3 }");
        start(world, "a:b", 100, 10);

        assertThat(world.take("r")).hasSize(2);
    }

    @Test
    void cancellingStopsWhatWaitsAndRunsAndLetsAnotherStart() {
        var world = new World("job a:b { every 1 hour }");
        UUID id = start(world, "a:b", 100, 2);
        world.poll(World.pollBy("r"));
        assertThatThrownBy(() -> start(world, "a:b", 1, 1)).hasMessageContaining("has the backfill " + id);

        world.tell(engine -> engine.backfills().cancel(id, "ana"));
        world.restartAfter("1s");

        assertThat(world.disk.executions).hasSize(2);
        assertThat(world.disk.unfinished).isEmpty();
        assertThat(get(world, id).cancelled()).isTrue();
        assertThat(get(world, start(world, "a:b", 1, 1)).running()).isOne();
    }

    @Test
    void aBackfillWaitsForItsRetiredJob() {
        String file = "job a:b { every 1 hour }";
        var world = new World(file);
        UUID id = start(world, "a:b", 2, 1);
        Execution first = world.takeOne("r");
        world.restartWith("");
        world.succeed(first);
        assertThat(world.take("r")).isEmpty();

        world.restartWith(file);
        world.succeed(world.takeOne("r"));
        assertThat(get(world, id).succeeded()).isEqualTo(2);
    }

    @Test
    void removingTheJobEndsItsBackfill() {
        var world = new World("job a:b { every 1 hour }");
        UUID id = start(world, "a:b", 100, 2);

        world.restartWith("");
        assertThat(get(world, id).endedAt()).isNull();
        world.tell(engine -> engine.catalog().removeJob("a:b"));

        assertThat(get(world, id).cancelled()).isTrue();
        assertThat(world.disk.unfinished).isEmpty();
    }

    @Test
    void eachSlotGoesDownTheChainOnItsOwnBeforeTheNextStarts() {
        var world = new World("""
                job a:first { every 1 hour }
                job a:left { after a:first }
                job a:right { after a:first }
                job a:last { after a:left a:right }
                """);
        UUID id = start(world, "a:first", 5, 2);

        for (List<Execution> taken = world.take("r"); !taken.isEmpty(); taken = world.take("r")) {
            assertThat(taken.stream().map(Execution::scheduledFor).distinct()).hasSizeLessThanOrEqualTo(2);
            taken.stream().sorted(Comparator.comparing(Execution::jobKey)).forEach(world::succeed);
            world.restartAfter("1s");
        }

        assertThat(world.disk.executions.values())
                .filteredOn(execution -> execution.jobKey().equals("a:last"))
                .extracting(Execution::scheduledFor)
                .isEqualTo(hours(5).toList());
        assertThat(get(world, id).succeeded()).isEqualTo(5);
    }

    @Test
    void slotsKeepAnyTimesAndEvenOnesInLittleSpace() {
        var random = new SplittableRandom(1);
        List<Instant> some = hours(500).filter(hour -> random.nextInt(3) > 0).toList();
        Slots stored = Json.read(Json.write(slots(some.stream())), Slots.class);

        assertThat(IntStream.range(0, stored.size()).mapToObj(stored::get)).isEqualTo(some);
        assertThat(Json.write(slots(hours(8760)))).hasSizeLessThan(150);
    }

    static Slots slots(Stream<Instant> times) {
        Slots slots = new Slots();
        times.forEach(slots::add);
        return slots;
    }

    static Stream<Instant> hours(int count) {
        return Stream.iterate(FROM, hour -> hour.plusSeconds(3600)).limit(count);
    }

    private static UUID start(World world, String job, int hours, int parallel) {
        var order = new Backfill.Order(job, FROM, World.START, parallel, 0, "ana");
        return world.ask(engine -> engine.backfills().start(order, slots(hours(hours))))
                .id();
    }

    private static Backfill get(World world, UUID id) {
        return world.ask(engine -> engine.backfills().get(id));
    }
}
