package dev.croniq.insights;

import dev.croniq.feature.Feature;
import dev.croniq.feature.Host;
import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.Turn;
import dev.croniq.insights.timeline.TimelineOperations;
import dev.croniq.plugin.operations.Attention;
import dev.croniq.plugin.operations.Dashboard;
import dev.croniq.plugin.operations.Explanations;
import dev.croniq.plugin.operations.Exports;
import dev.croniq.plugin.operations.Insights;
import dev.croniq.plugin.operations.JobRevisions;
import dev.croniq.plugin.operations.Language;
import dev.croniq.plugin.operations.Rounds;
import dev.croniq.plugin.operations.SchedulerEvents;
import dev.croniq.plugin.operations.Timelines;
import dev.croniq.plugin.operations.Trends;
import java.util.Set;
import org.pf4j.Extension;

/** Reads the history and the catalog, and changes neither. It stores only its own marks of failures. */
@Extension
public final class InsightsPlugin implements Feature, Participant.Factory {
    @Override
    public Set<String> documentKinds() {
        return Set.of(Watch.KIND);
    }

    @Override
    public Participant create(Turn turn, Participant.Saved saved) {
        return new Watch(turn, saved);
    }

    @Override
    public void install(Host host) {
        host.add(Insights.class, new InsightOperations(host));
        host.add(Trends.class, new TrendOperations(host));
        host.add(SchedulerEvents.class, new EventStreams(host));
        host.add(Dashboard.class, new DashboardOperations(host));
        host.add(Timelines.class, new TimelineOperations(host));
        host.add(Rounds.class, new RoundOperations(host));
        host.add(Language.class, new LanguageOperations(host));
        host.add(Exports.class, new ExportOperations(host));
        host.add(JobRevisions.class, new RevisionOperations(host));
        host.add(Attention.class, new AttentionOperations(host));
        host.add(
                Explanations.class,
                (caller, question) -> host.read(scheduler -> new Explainer(host, scheduler, caller, question.jobKey()))
                        .compose(explainer -> explainer.answer(question.at()))
                        .recover(refusal -> Explainer.ifRetired(question.jobKey(), refusal)));
    }
}
