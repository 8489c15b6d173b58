package dev.croniq.http;

import static dev.croniq.plugin.operations.Scope.DEAD_LETTERS_READ;
import static dev.croniq.plugin.operations.Scope.DEAD_LETTERS_WRITE;
import static dev.croniq.plugin.operations.Scope.EXECUTIONS_CANCEL;
import static dev.croniq.plugin.operations.Scope.EXECUTIONS_READ;
import static dev.croniq.plugin.operations.Scope.JOBS_READ;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.http.Routes;
import dev.croniq.plugin.operations.Dashboard;
import dev.croniq.plugin.operations.DeadLetters;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.plugin.operations.Insights;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Operation.None;
import dev.croniq.plugin.operations.Operations;
import io.vertx.core.http.HttpMethod;
import java.util.List;

/** The routes of what ran and will run: executions, their logs, dead letters and figures. */
public final class HistoryRoutes {
    private HistoryRoutes() {}

    public static void mount(Routes routes, Operations operations) {
        Executions executions = operations.executions();
        routes.get("/v1/executions", Executions.Filter.class, whole(executions)).scope(EXECUTIONS_READ);
        routes.stream("/v1/executions/stream", None.class, executions::stream)
                .scope(EXECUTIONS_READ)
                .ticket();
        routes.waiting(HttpMethod.GET, "/v1/executions/{id}", Executions.Get.class, executions::get)
                .scope(EXECUTIONS_READ);
        routes.post("/v1/executions/{id}/cancel", Executions.Id.class, executions::cancel)
                .scope(EXECUTIONS_CANCEL);
        routes.get("/v1/executions/{id}/logs", Executions.LogPage.class, wholeLog(executions))
                .scope(EXECUTIONS_READ);
        routes.stream("/v1/executions/{id}/logs/stream", Executions.Follow.class, executions::followLogs)
                .scope(EXECUTIONS_READ)
                .ticket();

        DeadLetters letters = operations.deadLetters();
        routes.get("/v1/dead-letters", DeadLetters.Filter.class, whole(letters)).scope(DEAD_LETTERS_READ);
        routes.get("/v1/dead-letters/count", DeadLetters.Count.class, letters::count)
                .scope(DEAD_LETTERS_READ);
        routes.post("/v1/dead-letters/bulk-delete", DeadLetters.Selection.class, letters::bulkDelete)
                .scope(DEAD_LETTERS_WRITE);
        routes.post("/v1/dead-letters/bulk-replay", DeadLetters.Selection.class, letters::bulkReplay)
                .scope(DEAD_LETTERS_WRITE);
        routes.get("/v1/dead-letters/{id}", DeadLetters.Id.class, letters::get).scope(DEAD_LETTERS_READ);
        routes.delete("/v1/dead-letters/{id}", DeadLetters.Id.class, letters::delete)
                .scope(DEAD_LETTERS_WRITE);
        routes.post("/v1/dead-letters/{id}/replay", DeadLetters.Replay.class, letters::replay)
                .scope(DEAD_LETTERS_WRITE);

        Insights insights = operations.insights();
        routes.get("/v1/jobs/{job_key}/stats", Insights.StatsQuery.class, insights::jobStats)
                .scope(EXECUTIONS_READ);
        routes.get("/v1/executions/throughput", Insights.Over.class, insights::throughput)
                .scope(EXECUTIONS_READ);
        routes.get("/v1/insights/failures", Insights.FailuresQuery.class, insights::failures)
                .scope(EXECUTIONS_READ);
        routes.get("/v1/insights/runtime", Insights.Over.class, insights::runtime)
                .scope(EXECUTIONS_READ);
        routes.get("/v1/dashboard/forecast", Insights.ForecastQuery.class, insights::forecast)
                .scope(JOBS_READ);

        Dashboard dashboard = operations.dashboard();
        routes.get("/v1/dashboard/jobs", Dashboard.JobQuery.class, dashboard::jobs)
                .scope(JOBS_READ);
        routes.get("/v1/dashboard/overview", None.class, dashboard::overview).scope(EXECUTIONS_READ);
    }

    private static Operation<Executions.Filter, List<Executions.ExecutionView>> whole(Executions executions) {
        return LongList.streaming(
                executions::list,
                all -> requireNonNullElse(all.limit(), Executions.USUAL_PAGE),
                (all, last, limit) -> new Executions.Filter(
                        all.jobKey(),
                        all.jobKeyContains(),
                        all.state(),
                        all.runnerId(),
                        all.since(),
                        all.until(),
                        last == null ? all.untilId() : last.id(),
                        limit));
    }

    private static Operation<Executions.LogPage, List<Executions.LogView>> wholeLog(Executions executions) {
        return LongList.streaming(
                executions::logs,
                all -> requireNonNullElse(all.limit(), Executions.LOG_PAGE),
                (all, last, limit) -> new Executions.LogPage(
                        all.id(), all.level(), last == null ? all.afterSeq() : Long.valueOf(last.seq()), limit));
    }

    private static Operation<DeadLetters.Filter, List<DeadLetters.LetterView>> whole(DeadLetters letters) {
        return LongList.streaming(
                letters::list,
                all -> requireNonNullElse(all.limit(), DeadLetters.USUAL_PAGE),
                (all, last, limit) ->
                        new DeadLetters.Filter(all.jobKey(), last == null ? all.untilId() : last.id(), limit));
    }
}
