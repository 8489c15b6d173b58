package dev.croniq.engine;

import static dev.croniq.engine.World.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.feature.reports.Maintenance;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Skip;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FiringTest {
    @Test
    void intervalsFireOnTheEpochGridAndNeverForThePast() {
        var world = new World(at("12:07:30"), "job a:b { every 15 minutes }");
        world.pass("40m");
        assertThat(world.fires()).containsExactly(at("12:15"), at("12:30"), at("12:45"));
    }

    @Test
    void eachScheduleOfAJobFires() {
        var world = new World("job a:b { every day at 12:10; cron \"20 12 * * *\" }");
        world.pass("30m");
        assertThat(world.fires()).containsExactly(at("12:10"), at("12:20"));
    }

    @Test
    void aDisabledJobNeverFiresButCanBeTriggered() {
        var world = new World("job a:b { disabled }");
        world.pass("1h");
        UUID id = world.trigger("a:b");
        assertThat(world.disk.executions).containsOnlyKeys(id);
    }

    @Test
    void onceFiresOnceAcrossRestartsAndNotIfAlreadyPast() {
        var world =
                new World("job a:soon { once at 2027-01-04T12:05:00Z }\njob a:past { once at 2027-01-04T11:00:00Z }");
        world.pass("10m");
        world.restartAfter("1h");
        assertThat(world.fires()).containsExactly(at("12:05"));
    }

    @Test
    void boundsLimitTheFires() {
        var world = new World(
                "job a:b { every 10 minutes { not_before 2027-01-04T12:15:00Z; not_after 2027-01-04T12:35:00Z } }");
        world.pass("1h");
        assertThat(world.fires()).containsExactly(at("12:20"), at("12:30"));
    }

    @Test
    void aClosedWindowIsOneSkip() {
        var world = new World("job a:b { every 10 minutes; window 12:40..13:00 }");
        world.pass("55m");
        assertThat(world.fires()).containsExactly(at("12:40"), at("12:50"));
        assertThat(world.skips()).containsExactly("CLOSED 3 12:10..12:30");
    }

    @Test
    void aHolidayIsSkippedWithItsRule() {
        var world = new World(Instant.parse("2027-12-24T08:00:00Z"), """
                calendar office { exclude annual 12-24 }
                job a:b { cron "0 9 * * 1-5" { calendar office } }""");
        world.pass("2h");
        assertThat(world.disk.skips.values())
                .singleElement()
                .satisfies(skip -> assertThat(skip.detail()).contains("12-24"));
        assertThat(world.ask(engine -> engine.catalog().job("a:b")).nextFire())
                .contains(Instant.parse("2027-12-27T09:00:00Z"));
    }

    @Test
    void afterAnOutageEachClosedTimeStandsUnderItsOwnRule() {
        var world = new World(Instant.parse("2027-03-25T08:00:00Z"), """
            calendar office { include weekly weekday; exclude annual 03-29 }
            job a:b { every 10 minutes { calendar office }; window 09:00..10:00; catch_up none }""");
        world.restartAfter("5d");

        String window = "outside the window 09:00..10:00";
        assertThat(world.disk.skips.values())
                .extracting(skip -> skip.count() + " " + skip.reason() + " " + skip.detail())
                .containsExactly(
                        "5 CLOSED " + window,
                        "6 MISSED null",
                        "138 CLOSED " + window,
                        "6 MISSED null",
                        "84 CLOSED " + window,
                        "288 CLOSED calendar office: outside 'include weekly weekday'",
                        "144 CLOSED calendar office: 'exclude annual 03-29'",
                        "49 CLOSED " + window);
    }

    @Test
    void firesPastTheQueueDepthAreOneSkip() {
        var world = new World("job a:b { every 1 minute; max_queue_depth 2 }");
        world.pass("5m");
        assertThat(world.fires()).containsExactly(at("12:01"), at("12:02"));
        assertThat(world.skips()).containsExactly("QUEUE_FULL 3 12:03..12:05");
    }

    @Test
    void missedFiresRunOneAtATimeOldestFirst() {
        var world = new World("job a:b { every day at 05:30 }");
        world.restartAfter("3d");
        for (int day = 5; day <= 7; day++) {
            Execution run = world.takeOne("r");
            assertThat(run.scheduledFor()).isEqualTo(Instant.parse("2027-01-0%dT05:30:00Z".formatted(day)));
            world.succeed(run);
        }
        assertThat(world.take("r")).isEmpty();
    }

    @Test
    void catchingUpTakesTheNewestAndLeavesRoomForLiveFires() {
        var world = new World("job a:b { every 1 minute; max_queue_depth 2 }");
        world.restartAfter("10m");
        world.pass("1m");
        assertThat(world.fires()).containsExactly(at("12:09"), at("12:10"), at("12:11"));
        assertThat(world.skips()).containsExactly("MISSED 8 12:01..12:08");
    }

    @Test
    void catchUpLatestRunsOnlyTheNewest() {
        var world = new World("job a:b { every 10 minutes; catch_up latest }");
        world.restartAfter("35m");
        assertThat(world.fires()).containsExactly(at("12:30"));
        assertThat(world.skips()).containsExactly("MISSED 2 12:10..12:20");
    }

    @Test
    void aMissedFireRunsOnlyWithinItsBound() {
        var world = new World("job a:b { every 1 hour; catch_up latest; catch_up_within 10m; queue_ttl 10m }");
        world.restartAfter("1h10m1s");
        assertThat(world.fires()).isEmpty();
        world.restartAfter("51m21s");
        world.restartAfter("1m");
        assertThat(world.fires()).containsExactly(at("14:00"));
        assertThat(world.skips()).containsExactly("MISSED 1 13:00..13:00");
    }

    @Test
    void theBoundLeavesOutTheOlderOfManyMissedFires() {
        var world = new World("job a:b { every 10 minutes; catch_up_within 20m }");
        world.restartAfter("45m");
        assertThat(world.fires()).containsExactly(at("12:30"), at("12:40"));
        assertThat(world.skips()).containsExactly("MISSED 2 12:10..12:20");
    }

    @Test
    void catchUpNoneRunsOnlyAFireThatIsUnderAMinuteLate() {
        var world = new World("job a:b { every 10 minutes; catch_up none }");
        world.restartAfter("25m");
        assertThat(world.fires()).isEmpty();
        world.restartAfter("15m59s");
        assertThat(world.fires()).containsExactly(at("12:40"));
        assertThat(world.skips()).containsExactly("MISSED 2 12:10..12:20", "MISSED 1 12:30..12:30");
    }

    @Test
    void aRestartCancelsNothingThatIsQueued() {
        var world = new World("job a:b { every 10 minutes; catch_up none }");
        world.pass("20m");
        world.restartAfter("5m");
        assertThat(world.take("r")).hasSize(2);
    }

    @Test
    void yearsOfDowntimeAreOneSkip() {
        var world = new World("job a:b { every 1 second }");
        world.restartAfter("3650d");
        assertThat(world.fires()).hasSize(10);
        assertThat(world.disk.skips.values()).extracting(Skip::count).containsExactly(3650L * 86_400 - 10);
    }

    @Test
    void aJumpAheadReleasesNoBurst() {
        var world = new World("job a:b { cron \"@every 5s\" }");
        world.stepClockTo(at("13:00"));
        assertThat(world.fires()).hasSize(10);
        assertThat(world.events).contains(new Event.ClockStepped(Duration.ofHours(1)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void afterAWrongJumpIsCorrectedFiringResumesAndNothingRunsTwice(boolean whileDown) {
        var world = new World(at("15:00"), "job a:b { every 1 minute; max_queue_depth 1000; catch_up latest }");
        world.stepClockTo(at("17:00"));
        if (whileDown) {
            world.wall = at("15:01");
            world.restartAfter("0s");
        } else {
            world.stepClockTo(at("15:01"));
        }
        world.pass("1m");
        assertThat(world.fires()).containsExactly(at("17:00"), at("15:02"));
        world.pass("2h");
        assertThat(world.fires()).doesNotHaveDuplicates().contains(at("16:59"), at("17:01"));
    }

    @Test
    void nothingRunsTwiceHoweverManyOutagesCameBeforeAStepBack() {
        var world = new World("job a:b { every 1 minute; max_queue_depth 3 }");
        for (int outage = 0; outage < 12; outage++) {
            world.restartAfter("20m");
            drain(world);
        }
        world.stepClockTo(at("15:41"));
        world.restartAfter("16m");
        drain(world);
        world.pass("10m");
        assertThat(world.fires()).doesNotHaveDuplicates();
    }

    private static void drain(World world) {
        while (!world.disk.unfinished.isEmpty()) {
            world.take("r").forEach(world::succeed);
        }
    }

    @Test
    void aTimeSyncIsNoticedWithinASecond() {
        var world = new World(at("09:00"), "job a:b { every day at 10:30 }");
        world.wall = at("10:29");
        world.pass("1m");
        assertThat(world.fires()).containsExactly(at("10:30"));
    }

    @Test
    void anEditNeverFiresForThePast() {
        var world = new World(at("07:00"), "job a:b { cron \"0 8 * * *\" }");
        world.pass("5h");
        world.reload("job a:b { cron \"0 10 * * *\" }");
        world.wall = at("14:00");
        world.restartWith("job a:b { cron \"0 13 * * *\" }");
        world.pass("1m");
        assertThat(world.fires()).containsExactly(at("08:00"));
    }

    @Test
    void aPauseOutlastsRestartAndReloadAndIsRecorded() {
        String file = "job a:b { every 10 minutes }";
        var world = new World(file);
        world.ask(engine -> engine.catalog().pause("a:b", "ada", null));
        world.restartAfter("35m");
        world.reload("");
        world.reload(file);
        world.pass("10m");
        world.ask(engine -> engine.catalog().resume("a:b", null));
        world.pass("10m");
        assertThat(world.fires()).containsExactly(at("12:50"));
        assertThat(world.skips()).containsExactly("PAUSED 4 12:10..12:40");
        assertThat(world.disk.skips.values()).extracting(Skip::detail).containsOnly("ada");
    }

    @Test
    void pausedInTheFileCountsOnlyAtCreation() {
        var world = new World("job a:b { every 10 minutes; paused }");
        world.ask(engine -> engine.catalog().resume("a:b", at("12:20")));
        world.restartAfter("0s");
        world.pass("30m");
        assertThat(world.fires()).containsExactly(at("12:20"), at("12:30"));
    }

    @Test
    void maintenanceSkipsFiresAndHoldsWork() {
        var world = new World("job a:b { every 10 minutes }");
        world.trigger("a:b");
        world.tell(engine -> engine.setMaintenance(
                new Maintenance(null, at("12:00"), at("12:25"), "disks", "ada", at("12:00"), false)));
        world.restartAfter("0s");
        world.pass("20m");
        assertThat(world.take("r")).isEmpty();
        world.pass("10m");
        assertThat(world.take("r")).hasSize(2);
        assertThat(world.skips()).containsExactly("MAINTENANCE 2 12:10..12:20");
    }

    @Test
    void ephemeralFiresSkipTheStoreAndReplaceEachOther() {
        var world = new World("job a:b { ephemeral every 5 seconds }");
        int commits = world.disk.commits;
        world.pass("1m");
        assertThat(world.disk.commits).isEqualTo(commits);
        Execution run = world.takeOne("r");
        assertThat(run.scheduledFor()).isEqualTo(at("12:01"));
        assertThat(world.renew(run)).isEqualTo(RunnerProtocol.Hold.HELD);
        world.fail(run);
        world.restartAfter("1s");
        assertThat(world.take("r")).isEmpty();
        assertThat(world.disk.executions).isEmpty();
    }

    @Test
    void aMissedEphemeralFireRunsOnceAndATriggerIsStored() {
        var world = new World("job a:b { every 1 hour; execution_mode ephemeral }");
        world.restartAfter("3h30m");
        assertThat(world.takeOne("r").scheduledFor()).isEqualTo(at("15:00"));
        UUID triggered = world.trigger("a:b");
        assertThat(world.disk.executions).containsOnlyKeys(triggered);
    }

    @Test
    void runOnRegisterRunsForANewOrChangedJobOnly() {
        var world = new World("job a:b { every day at 03:00; run_on_register; metadata { x 1; y 2 } }");
        world.succeed(world.takeOne("r"));
        world.restartWith(
                "job a:b { every day at 03:00; run_on_register; metadata { y 2; x 1 }; description \"new\" }");
        assertThat(world.take("r")).isEmpty();
        world.reload("job a:b { every day at 03:00; run_on_register; metadata { x 2 } }");
        assertThat(world.takeOne("r").origin()).isEqualTo(Execution.Origin.REGISTER);
    }

    @Test
    void aClosedGateDelaysTheRunOnRegister() {
        var world = new World("job a:b { every day at 12:45; run_on_register; window 12:30..13:00 }");
        assertThat(world.take("r")).isEmpty();
        world.pass("30m");
        assertThat(world.takeOne("r").fireAt()).isEqualTo(at("12:30"));
    }
}
