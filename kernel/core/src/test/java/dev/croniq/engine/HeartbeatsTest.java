package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.Execution.State;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeartbeatsTest {
    private static final String FILE = "job nas:backup { every 1 hour; external { grace 10m } }";

    private final World world = new World(FILE);
    private final String token = world.ask(engine -> engine.heartbeats().token("nas:backup", "secret"));

    @Test
    void aFireWaitsForItsPingAndIsNeverDispatched() {
        world.pass("62m");
        assertThat(world.take("r")).isEmpty();
        assertThatThrownBy(() -> world.trigger("nas:backup")).hasMessageContaining("runs elsewhere");

        UUID id = start();
        assertThat(start()).isEqualTo(id);
        world.restartAfter("9m");

        assertThat(finish(null)).isEqualTo(id);
        assertThat(history()).containsExactly("13:00 COMPLETED");
        assertThat(world.stored(id).outcome().durationMs()).isEqualTo(540_000);
        world.tell(engine -> assertThat(engine.work().runners()).hasSize(1));
    }

    @Test
    void aMissingPingFailsOnceAndALateOneIsARunOfItsOwn() {
        world.pass("69m");
        assertThat(history()).containsExactly("13:00 QUEUED");
        world.pass("2m");
        finish("exit 3");
        world.pass("60m");

        assertThat(history())
                .containsExactly(
                        "13:00 FAILED no ping came within its grace of 10m",
                        "13:11 FAILED exit 3",
                        "14:00 FAILED no ping came within its grace of 10m");
        assertThat(world.disk.deadLetters).isEmpty();
    }

    @Test
    void aStartWithNoResultFails() {
        world.pass("65m");
        start();
        world.pass("9m");
        assertThat(history()).containsExactly("13:00 CLAIMED");
        world.pass("2m");

        assertThat(history()).containsExactly("13:00 FAILED it started, and no result came within its grace of 10m");
    }

    @Test
    void aSenderWhoseClockIsALittleAheadMeetsTheComingFire() {
        world.pass("3590s");
        finish(null);
        world.restartAfter("1s");
        world.pass("30m");

        assertThat(history()).containsExactly("13:00 COMPLETED");
        assertThat(world.skips()).isEmpty();
    }

    @Test
    void theServersOwnOutageIsNoFailureOfTheJob() {
        world.restartAfter("150m");
        world.pass("20m");

        assertThat(history()).isEmpty();
        assertThat(world.skips()).containsExactly("MISSED 2 13:00..14:00");
    }

    @Test
    void aFireSecondsBeforeTheServerCameBackIsMissedToo() {
        world.restartAfter("3612s");
        world.pass("20m");

        assertThat(history()).isEmpty();
        assertThat(world.skips()).containsExactly("MISSED 1 13:00..13:00");
    }

    @Test
    void pausingEndsTheWait() {
        world.pass("61m");
        world.tell(engine -> engine.catalog().pause("nas:backup", "ana", null));
        world.pass("2h");

        assertThat(history()).containsExactly("13:00 CANCELLED its job was paused");
    }

    @Test
    void aTokenOutlastsAWrongCroniqfileButNotARotation() {
        world.restartWith("");
        world.restartWith(FILE);
        assertThat(world.stored(finish(null)).state()).isEqualTo(State.COMPLETED);

        world.tell(engine -> engine.heartbeats().rotate("nas:backup", "newer"));

        assertThatThrownBy(() -> finish(null)).hasMessageContaining("may have been rotated");
    }

    @Test
    void aFloodOfPingsIsRefusedForAMinute() {
        world.pass("1s");
        IntStream.range(0, 300).forEach(i -> finish(null));
        assertThatThrownBy(() -> finish(null)).hasMessageContaining("at most 300 pings");

        world.pass("1m");
        assertThat(finish(null)).isNotNull();
    }

    @Test
    void aJobThatBecomesExternalLosesWhatWaited() {
        world.reload("job nas:backup { every 1 hour }");
        world.trigger("nas:backup");
        world.restartWith(FILE);

        assertThat(history()).containsExactly("12:00 CANCELLED its job now runs elsewhere");
    }

    private UUID start() {
        return world.ask(engine -> engine.heartbeats().start(token));
    }

    private UUID finish(String error) {
        return world.ask(engine -> engine.heartbeats().finish(token, error));
    }

    private List<String> history() {
        return world.disk.executions.values().stream()
                .map(run -> run.scheduledFor().atOffset(ZoneOffset.UTC).toLocalTime() + " " + run.state()
                        + (run.outcome() == null || run.outcome().error() == null
                                ? ""
                                : " " + run.outcome().error()))
                .toList();
    }
}
