package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.engine.state.Ack;
import dev.croniq.feature.reports.UsualDuration;
import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.model.Execution;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OverlongTest {
    private record Watcher(Turn turn) implements Participant {}

    private record Watchers(Set<String> documentKinds) implements Participant.Factory {
        @Override
        public Participant create(Turn turn, Participant.Saved saved) {
            return new Watcher(turn);
        }
    }

    private final World world = new World("job a:b { disabled }", new Watchers(Set.of()));

    private Execution start() {
        world.trigger("a:b");
        return world.takeOne("r");
    }

    private void run(Ack.Result result, int minutes) {
        Execution execution = start();
        world.ack(execution, new Ack(execution.id(), result, null, minutes * 60_000L, null));
    }

    private boolean isOverlongAfter(int minutes) {
        return world.ask(engine -> engine.participant(Watcher.class)
                .turn()
                .jobs()
                .iterator()
                .next()
                .longestRunning()
                .isOverlong(world.wall.plusSeconds(minutes * 60L)));
    }

    @Test
    void aRunIsOverlongAtThreeTimesTheUsualWhichSurvivesARestart() {
        run(Ack.Result.SUCCESS, 10);
        run(Ack.Result.CANCELLED, 25);
        world.restartAfter("1h");
        start();

        assertThat(isOverlongAfter(29)).isFalse();
        assertThat(isOverlongAfter(30)).isTrue();
    }

    @Test
    void aQuickJobHasFiveMinutes() {
        run(Ack.Result.SUCCESS, 0);
        start();

        assertThat(isOverlongAfter(4)).isFalse();
        assertThat(isOverlongAfter(5)).isTrue();
    }

    @Test
    void aJobThatNeverSucceededHasADay() {
        start();

        assertThat(isOverlongAfter(24 * 60 - 1)).isFalse();
        assertThat(isOverlongAfter(24 * 60)).isTrue();
    }

    @Test
    void oneRunThatHungDoesNotExcuseTheNext() {
        run(Ack.Result.SUCCESS, 10);
        run(Ack.Result.SUCCESS, 600);
        start();

        assertThat(isOverlongAfter(90)).isTrue();
    }

    @Test
    void aWeeklyLongRunIsRememberedAndAJobThatBecameQuickIsLearnt() {
        UsualDuration usual = UsualDuration.after(null, 3_600_000, World.START);
        for (int hour = 1; hour <= 24 * 60; hour++) {
            Instant now = World.START.plus(Duration.ofHours(hour));
            usual = UsualDuration.after(usual, 120_000, now);
            if (hour == 24 * 7) {
                assertThat(UsualDuration.limit(usual)).isGreaterThan(Duration.ofHours(1));
            }
        }
        assertThat(UsualDuration.limit(usual)).isEqualTo(Duration.ofMinutes(6));
    }
}
