package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.engine.state.Kind;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Document;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FanInTest {
    private static final String STEP = "job a:step { after a:x a:y }\n";
    private static final String NIGHTLY = inputs("every day at 01:00", "every day at 02:00");

    @ParameterizedTest
    @CsvSource({
        "every day at 02:00, every day at 02:00, 05T02:00, 02:00",
        "every day at 01:00, every day at 02:00, 05T01:00, 02:00",
        "every day at 23:00, every day at 01:00, 04T23:00, 01:00",
        "every day at 01:00, every day at 23:00, 05T01:00, 01:00",
        "every day at 18:00, every day at 06:00, 04T18:00, 06:00",
        "every 1 hour, every day at 02:30, 05T02:00, 02:30",
        "after a:root, every day at 02:00, 05T01:00, 02:00"
    })
    void aFailureCostsOneRoundAndItsReplayReleasesThatOne(String x, String y, String failing, String planned) {
        var world = new World(STEP + inputs(x, y) + "job a:root { every day at 01:00 }");
        hours(world, 70, run -> run.jobKey().equals("a:x") && run.scheduledFor().equals(at(failing)));
        assertThat(steps(world)).containsExactly(at("06T" + planned), at("07T" + planned));
        assertThat(reasons(world)).containsExactly("a:x failed");

        world.tell(engine -> engine.triggers()
                .replay(world.disk.deadLetters.values().iterator().next(), false));
        world.succeed(world.takeOne("r"));
        assertThat(world.takeOne("r").scheduledFor()).isEqualTo(at("05T" + planned));
    }

    @Test
    void twelveHoursApartPairsTheSameWayWhenTheClocksChange() {
        String zone = " { timezone Europe/Vienna }";
        var world = new World(
                Simulation.START.plusSeconds(3600),
                STEP + inputs("every day at 06:00" + zone, "every day at 18:00" + zone));
        hours(world, 70, run -> false);
        assertThat(steps(world)).hasSize(3);
        assertThat(reasons(world)).isEmpty();
    }

    @Test
    void aStepCreatedBetweenItsInputsOrAPausedInputCostsOneRound() {
        var world = new World(NIGHTLY);
        hours(world, 13, run -> false);
        world.reload(STEP + NIGHTLY);
        hours(world, 26, run -> false);
        world.tell(engine -> engine.catalog().pause("a:y", "ana", null));
        hours(world, 24, run -> false);
        world.tell(engine -> engine.catalog().resume("a:y", null));
        hours(world, 24, run -> false);

        assertThat(steps(world)).containsExactly(at("06T02:00"), at("08T02:00"));
        assertThat(reasons(world)).containsExactly("no result came from a:x", "no result came from a:y");
    }

    @Test
    void aRunByHandStandsInForTheLatestThatFailedAndOnlyOnce() {
        var world = new World(STEP + NIGHTLY);
        hours(world, 27, run -> run.jobKey().equals("a:x"));
        for (int time = 0; time < 2; time++) {
            world.trigger("a:x");
            hours(world, 1, run -> false);
        }
        hours(world, 12, run -> false);
        assertThat(steps(world)).containsExactly(at("05T02:00"), at("06T02:00"));
    }

    @Test
    void aJobWithNoScheduleServesTheNearestRound() {
        var world = new World(STEP + inputs("every day at 02:00", "disabled"));
        for (int day = 0; day < 3; day++) {
            boolean fails = day == 0;
            hours(world, 12, run -> false);
            world.trigger("a:y");
            hours(world, 12, run -> fails && run.jobKey().equals("a:y"));
        }
        assertThat(steps(world)).containsExactly(at("06T02:00"), at("07T02:00"));
    }

    @Test
    void inputsThatAreThemselvesFanInsPairByTheirRounds() {
        StringBuilder file = new StringBuilder(NIGHTLY + "job a:0 { after a:x a:y }\n");
        for (int level = 1; level <= 8; level++) {
            file.append("job b:%d { every day at 0%1$d:30 }\njob a:%1$d { after a:%d b:%1$d }\n"
                    .formatted(level, level - 1));
        }
        var world = new World(file + "job a:step { after a:8 }");
        hours(world, 70, run -> run.scheduledFor().equals(at("05T01:00")));
        assertThat(steps(world)).containsExactly(at("06T08:30"), at("07T08:30"));
    }

    @Test
    void theBranchesOfATriggeredJobPairByItsTime() {
        var world = new World(STEP + inputs("after a:root", "after a:root") + "job a:root { disabled }");
        for (int turn = 0; turn < 3; turn++) {
            world.trigger("a:root");
            world.pass("1s");
        }
        hours(world, 1, run -> run.jobKey().equals("a:y") && run.scheduledFor().equals(World.START));
        assertThat(steps(world)).containsExactly(World.at("12:00:01"), World.at("12:00:02"));
    }

    @Test
    void aFailedRunByHandKeepsItsPlace() {
        var world = new World(STEP + inputs("disabled", "disabled"));
        for (int turn = 0; turn < 6; turn++) {
            boolean fails = turn == 0;
            world.trigger(turn % 2 == 0 ? "a:x" : "a:y");
            hours(world, 1, run -> fails);
        }
        assertThat(steps(world)).containsExactly(World.at("15:00"), World.at("17:00"));
    }

    @Test
    void roundsThatNeverCompleteAreRecordedAndDoNotPileUp() {
        var world = new World(STEP + inputs("every 1 minute", "every 1 minute; paused"));
        for (int minute = 0; minute < 1050; minute++) {
            world.stepClockTo(world.wall.plusSeconds(60));
            world.succeed(world.takeOne("r"));
        }
        assertThat(world.documents(Kind.ROUND)).hasSize(1000);
        assertThat(world.skips()).contains("INCOMPLETE 1050 12:01..05:30");
    }

    @Test
    void roundsThatAnOutageTookFromEveryJobAreRecorded() {
        var world = new World(STEP + inputs("every 1 minute; catch_up latest", "every 1 minute; catch_up latest"));
        world.restartAfter("5h");
        world.take("r").forEach(world::succeed);
        world.pass("5s");
        world.restartAfter("1s");
        world.pass("5s");

        assertThat(steps(world)).containsExactly(World.at("17:00"));
        assertThat(world.skips())
                .filteredOn(skip -> skip.startsWith("INCOMPLETE"))
                .containsExactly("INCOMPLETE 299 12:01..16:59");
    }

    @Test
    void aResultThatSchema2StoredServesItsRound() {
        var world = new World(NIGHTLY);
        hours(world, 13, run -> false);
        world.restartWith(STEP + NIGHTLY);
        String id = world.ask(engine -> engine.job("a:step"))
                .schedules()
                .get(0)
                .definition()
                .value()
                .id();
        world.disk.apply(Batch.EMPTY.withDocuments(List.of(new Document(
                new Document.Key("chain", id),
                "{\"heard\":[{\"job_key\":\"a:x\",\"slot\":null,\"part_of\":null,\"state\":\"completed\"}]}"))));
        world.restartAfter("10m");
        hours(world, 2, run -> false);
        assertThat(steps(world)).containsExactly(at("05T02:00"));
    }

    /** Each hour has a restart, and ends with all work done. */
    private static void hours(World world, int count, Predicate<Execution> fails) {
        for (int hour = 0; hour < count; hour++) {
            world.restartAfter("1h");
            for (List<Execution> taken = world.take("r"); !taken.isEmpty(); taken = world.take("r")) {
                taken.forEach(run -> {
                    if (fails.test(run)) {
                        world.fail(run);
                    } else {
                        world.succeed(run);
                    }
                });
            }
        }
    }

    private static String inputs(String x, String y) {
        return "job a:x { %s; retry none }\njob a:y { %s; retry none }\n".formatted(x, y);
    }

    private static Instant at(String dayAndTime) {
        return Instant.parse("2027-01-%s:00Z".formatted(dayAndTime));
    }

    private static List<Instant> steps(World world) {
        return world.disk.executions.values().stream()
                .filter(run -> run.jobKey().equals("a:step"))
                .map(Execution::scheduledFor)
                .toList();
    }

    private static List<String> reasons(World world) {
        return world.disk.skips.values().stream()
                .filter(skip -> skip.jobKey().equals("a:step"))
                .map(Skip::detail)
                .toList();
    }
}
