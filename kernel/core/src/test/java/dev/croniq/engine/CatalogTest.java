package dev.croniq.engine;

import static dev.croniq.engine.World.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.store.Snapshot;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest {
    private static final ScheduleDefinition EVERY_TEN = ScheduleDefinition.of("s1", "a:b", "10m");

    private final World world = new World("");

    @Test
    void aJobFromTheApiIsLiveAtOnceAndAfterARestart() {
        define(EVERY_TEN);
        world.pass("10m");
        world.restartAfter("10m");
        assertThat(world.fires()).containsExactly(at("12:10"), at("12:20"));
    }

    @Test
    void theCroniqfileWinsAndGivesWayWhenItDropsTheJob() {
        define(EVERY_TEN);
        world.reload("job a:b { every day at 12:15 }");
        assertThatThrownBy(() -> define(EVERY_TEN)).hasMessageContaining("defined in the Croniqfile");
        world.pass("25m");
        world.reload("");
        world.pass("10m");
        assertThat(world.fires()).containsExactly(at("12:15"), at("12:30"));
    }

    @Test
    void aReloadReroutesWaitingWorkAndLeavesRunningWorkAlone() {
        world.reload("job a:b { disabled }");
        world.trigger("a:b");
        Execution running = world.takeOne("r");
        world.trigger("a:b");
        world.reload("job a:b { disabled; runner { require gpu } }");
        assertThat(world.take("r")).isEmpty();
        assertThat(world.take("big", "gpu")).hasSize(1);
        assertThat(world.renew(running)).isEqualTo(RunnerProtocol.Hold.HELD);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeletedJobsWaitingWorkIsCancelledAndItsRunningWorkStillCounts(boolean whileDown) {
        String file = "job a:b { disabled; singleton }";
        world.reload(file);
        world.trigger("a:b");
        UUID waiting = world.trigger("a:b");
        Execution running = world.takeOne("r");
        if (whileDown) {
            world.restartWith("");
        } else {
            world.reload("");
        }
        world.tell(engine -> engine.catalog().removeJob("a:b"));
        assertThat(world.stored(waiting).state()).isEqualTo(State.CANCELLED);
        world.reload(file);
        world.trigger("a:b");
        assertThat(world.take("r")).isEmpty();
        world.succeed(running);
        assertThat(world.take("r")).hasSize(1);
    }

    @Test
    void calendarEditsReachSchedulesAndADeletedCalendarStopsThemWithAReason() {
        var calendar = new CalendarDefinition("c1", "hours", null, "include window 12:15..13:00");
        world.ask(engine -> engine.catalog().saveCalendar(calendar));
        define(EVERY_TEN.withCalendar("hours"));
        world.ask(engine -> engine.catalog().saveCalendar(calendar.withRules("include window 12:25..13:00")));
        world.pass("30m");
        world.tell(engine -> engine.catalog().removeCalendar("c1"));
        world.pass("10m");
        assertThat(world.fires()).containsExactly(at("12:30"));
        assertThat(world.disk.skips.values())
                .last()
                .satisfies(skip -> assertThat(skip.detail()).contains("no calendar 'hours'"));
    }

    @Test
    void aCroniqfileScheduleKeepsItsCreationTimeAcrossARestart() {
        world.reload("job a:b { every 1 hour }");
        world.restartAfter("10m");
        assertThat(world.ask(engine -> engine.catalog().schedule("dsl:a:b"))
                        .definition()
                        .createdAt())
                .isEqualTo(World.START);
    }

    @Test
    void aBadScheduleIsRefusedAndChangesNothing() {
        define(EVERY_TEN);
        assertThatThrownBy(() -> define(EVERY_TEN.withExpression("0 0 30 2 *"))).isInstanceOf(OperationException.class);
        assertThatThrownBy(() -> define(EVERY_TEN.withCalendar("nope"))).hasMessageContaining("no calendar 'nope'");
        world.pass("10m");
        assertThat(world.fires()).containsExactly(at("12:10"));
    }

    @Test
    void deletingAJobTakesItsSchedulesAndState() {
        define(EVERY_TEN);
        world.tell(engine -> engine.catalog().seedState("a:b", Map.of("n", "1")));
        world.tell(engine -> engine.catalog().removeJob("a:b"));
        assertThat(world.disk.snapshot()).isEqualTo(Snapshot.EMPTY);
    }

    private void define(ScheduleDefinition schedule) {
        world.tell(engine -> {
            engine.catalog().saveJob(Job.named(schedule.jobKey()));
            engine.catalog().saveSchedule(schedule);
        });
    }
}
