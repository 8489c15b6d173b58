package dev.croniq.operations.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.engine.World;
import dev.croniq.feature.code.CodeCatalog;
import dev.croniq.feature.code.Declaration;
import dev.croniq.feature.code.JobsInCode;
import dev.croniq.feature.reports.InCode;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SilentCopyTest {
    private final World world = new World("", JobsInCode.FACTORY);

    @Test
    void aNewerCopyThatCrashedCountsForOneLeaseAndNotAgainAfterARestart() {
        toRegister("old");
        toRegister("new");

        world.pass("55s");
        assertThat(toRegister("old")).isEmpty();

        world.pass("10s");
        assertThat(toRegister("old")).containsExactly("a:b");

        world.restartWith("");
        assertThat(toRegister("old")).containsExactly("a:b");
    }

    private List<String> toRegister(String version) {
        var copy = new Declaration("client", "shop", version, version, Set.of("a:b"), Set.of(), Set.of(), false);
        return world.ask(engine -> engine.participant(JobsInCode.class).declare(copy, new NoJobs()))
                .register();
    }

    private static final class NoJobs implements CodeCatalog {
        @Override
        public long changes() {
            return 0;
        }

        @Override
        public State state(String key) {
            return State.UNKNOWN;
        }

        @Override
        public InCode code(String key) {
            return null;
        }

        @Override
        public String successor(String key) {
            return key;
        }

        @Override
        public List<String> keysOf(InCode application) {
            return List.of();
        }

        @Override
        public void rename(String from, String to) {}

        @Override
        public void retire(String key) {}

        @Override
        public void release(String key) {}
    }
}
