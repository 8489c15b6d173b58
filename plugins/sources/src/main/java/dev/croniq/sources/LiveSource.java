package dev.croniq.sources;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.SourceFile;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A source as this node has compiled it.
 *
 * @param file as the scheduler is to take it
 * @param secrets the values that this node had, by name
 * @param lack which of them it cannot do with, if any
 */
record LiveSource(
        String name,
        Content content,
        Croniqfile file,
        Map<String, String> secrets,
        @Nullable String lack,
        List<String> channelsAway) {

    /** These tell of runners, channels or the store, which no source owns. */
    static final Set<Alert.Kind> OF_THE_SERVER = Set.of(
            Alert.Kind.RUNNER_LOST, Alert.Kind.MAINTENANCE_ACTIVE, Alert.Kind.STORE_DOWN, Alert.Kind.CHANNEL_BROKEN);

    /** A job that lacks a secret goes on firing, and its runs wait, since it is held to no runners at all. */
    static LiveSource of(
            String name, Content content, SourceFile compiled, Map<String, String> secrets, @Nullable String lack) {
        Croniqfile file = compiled.file();
        Definitions written = file.definitions();
        Map<String, List<String>> runners = content.runnersByJob();
        List<Job> jobs = written.jobs().stream()
                .map(job -> {
                    boolean lacks = compiled.incomplete().contains(Names.job(job.key()));
                    return job.with()
                            .source(name)
                            .routing(job.routing().withWithin(lacks ? List.of() : runners.get(job.key())))
                            .build();
                })
                .toList();
        Set<String> keys = jobs.stream().map(Job::key).collect(Collectors.toSet());
        List<AlertRule> rules = written.alertRules().stream()
                .map(rule -> ofItsOwn(rule, name).withOnly(keys))
                .toList();
        var channels = file.channels().stream()
                .collect(Collectors.partitioningBy(one -> compiled.incomplete().contains(Names.channel(one.name()))));
        return new LiveSource(
                name,
                content,
                new Croniqfile(
                        new Definitions(jobs, written.schedules(), written.calendars(), written.groups(), rules),
                        file.settings(),
                        file.secrets(),
                        file.blocks(),
                        channels.getOrDefault(false, List.of()),
                        file.warnings(),
                        file.sources()),
                secrets,
                lack,
                channels.getOrDefault(true, List.of()).stream()
                        .map(one -> one.name())
                        .toList());
    }

    /** Rules of one name act as one, so each source's default has a name of its own. */
    private static AlertRule ofItsOwn(AlertRule rule, String source) {
        return rule.withName(rule.origin() == AlertRule.Origin.DEFAULT ? "default@source:" + source : rule.name())
                .withWhen(rule.when().stream()
                        .filter(kind -> !OF_THE_SERVER.contains(kind))
                        .toList());
    }

    @Override
    public String toString() {
        return name;
    }
}
