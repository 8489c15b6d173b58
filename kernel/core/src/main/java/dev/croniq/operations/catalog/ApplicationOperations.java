package dev.croniq.operations.catalog;

import dev.croniq.engine.Engine;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.feature.Auditor;
import dev.croniq.feature.code.CodeCatalog;
import dev.croniq.feature.code.Declaration;
import dev.croniq.feature.code.JobsInCode;
import dev.croniq.feature.reports.InCode;
import dev.croniq.plugin.operations.Applications;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.runtime.commits.Scheduler;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record ApplicationOperations(Scheduler scheduler, Auditor auditor, JobOperations jobs) implements Applications {
    @Override
    public Future<Orders> declare(Caller caller, Copy request) {
        return scheduler
                .offLoop(() -> Declaration.of(caller, request))
                .compose(code -> scheduler.ask(engine ->
                        engine.participant(JobsInCode.class).declare(code, new Audited(engine, auditor, caller))));
    }

    @Override
    public Future<Void> remove(Caller caller, Jobs.Key request) {
        return scheduler.tell(engine -> jobs.delete(engine, caller, new Jobs.Delete(request.jobKey(), false)));
    }

    private record Audited(Engine engine, Auditor auditor, Caller caller) implements CodeCatalog {
        @Override
        public long changes() {
            return engine.catalog().changes();
        }

        @Override
        public State state(String key) {
            JobEntry job = engine.catalog().liveOrRetired(key);
            if (job == null || job.isRetired()) {
                return job == null ? State.UNKNOWN : State.RETIRED;
            }
            return job.definition.inFile() || job.job().command() != null ? State.FOREIGN : State.LIVE;
        }

        @Override
        public @Nullable InCode code(String key) {
            JobEntry job = engine.catalog().liveOrRetired(key);
            return job == null || !caller.mayUse(key) ? null : job.code();
        }

        @Override
        public String successor(String key) {
            return engine.catalog().successor(key);
        }

        @Override
        public List<String> keysOf(InCode application) {
            return engine.catalog()
                    .declaredBy(application)
                    .filter(caller::mayUse)
                    .toList();
        }

        @Override
        public void rename(String from, String to) {
            engine.catalog().rename(from, to);
            engine.audit(auditor.event(caller, "job.rename", "job", to, Map.of("renamed_from", from)));
        }

        @Override
        public void retire(String key) {
            engine.catalog().retire(key);
            engine.audit(auditor.event(caller, "job.retire", "job", key, null));
        }

        @Override
        public void release(String key) {
            engine.catalog().declare(key, null);
        }
    }
}
