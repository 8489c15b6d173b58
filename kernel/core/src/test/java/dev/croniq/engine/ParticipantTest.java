package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.engine.firing.CustomSchedules;
import dev.croniq.engine.state.ClockReading;
import dev.croniq.engine.state.EngineSettings;
import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.RunView;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.store.Document;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ParticipantTest {
    /** Counts successes, and forgets them a quarter of a second after the last. */
    private static final class Tally implements Participant {
        final Turn turn;
        int count;
        long forgetAt = Long.MAX_VALUE;

        Tally(Turn turn, Saved saved) {
            this.turn = turn;
            saved.each("tally", Integer.class, (id, stored) -> count = stored);
        }

        @Override
        public void review() {
            for (RunView run : turn.runs()) {
                if (run.execution().state() == Execution.State.COMPLETED) {
                    turn.save("tally", "all", ++count);
                    forgetAt = turn.monotonic() + 250;
                }
            }
        }

        @Override
        public long wakeAt() {
            return forgetAt;
        }

        @Override
        public void wake() {
            forgetAt = Long.MAX_VALUE;
            turn.remove("tally", "all");
            turn.tell(new Event.RunnerLost(turn.now().toString()));
        }
    }

    private record Tallies(Set<String> documentKinds) implements Participant.Factory {
        @Override
        public Participant create(Turn turn, Participant.Saved saved) {
            return new Tally(turn, saved);
        }
    }

    private final World world = new World("job a:b { disabled }", new Tallies(Set.of("tally")));

    private Execution running() {
        world.trigger("a:b");
        return world.takeOne("r");
    }

    @Test
    void itsDocumentSharesTheCommitOfItsCauseAndComesBackInTheNextTerm() {
        Execution execution = running();
        int commits = world.disk.commits;
        world.succeed(execution);
        assertThat(world.disk.commits).isEqualTo(commits + 1);

        world.restartAfter("1s");
        world.succeed(running());
        assertThat(world.documents("tally")).extracting(Document::json).containsExactly("2");
    }

    @Test
    void itIsWokenAtTheTimeThatItAsksFor() {
        world.succeed(running());
        world.pass("900ms");

        assertThat(world.documents("tally")).isEmpty();
        assertThat(world.events)
                .contains(new Event.RunnerLost(World.START.plusMillis(250).toString()));
    }

    @Test
    void noTermStartsWithoutOneThatInsists() {
        var without = new Engine.Setup(
                EngineSettings.DEFAULT, Definitions.NONE, Secrets.NONE, CustomSchedules.NONE, List.of());
        Runnable start = () ->
                new Engine(without, world.disk.snapshot(), new ClockReading(World.START, 0), new SplittableRandom(1));

        world.tell(engine -> engine.participant(Tally.class).turn.insist("bring the tally back"));
        world.restartAfter("1s");
        assertThatThrownBy(start::run).hasMessage("bring the tally back");

        world.tell(engine -> engine.participant(Tally.class).turn.insist(null));
        start.run();
    }

    @Test
    void itCannotWriteTheDocumentsOfAnother() {
        assertThatThrownBy(() -> world.tell(
                        engine -> engine.participant(Tally.class).turn.remove("job", "a:b")))
                .hasMessageContaining("wrote 'job'");
        var greedy = new Engine.Setup(
                EngineSettings.DEFAULT,
                Definitions.NONE,
                Secrets.NONE,
                CustomSchedules.NONE,
                List.of(new Tallies(Set.of("job"))));
        assertThatThrownBy(greedy::documentKinds).hasMessageContaining("'job', which have another owner");
    }
}
