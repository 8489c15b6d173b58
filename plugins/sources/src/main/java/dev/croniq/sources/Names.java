package dev.croniq.sources;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.operations.JobSources;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a source owns. A name is the head of the block that defines it, such as {@code job a:b}. */
final class Names {
    private Names() {}

    static String job(String key) {
        return "job " + key;
    }

    static String calendar(String name) {
        return "calendar " + name;
    }

    static String group(String name) {
        return "concurrency_group " + name;
    }

    static String rule(String name) {
        return "rule " + name;
    }

    static String channel(String name) {
        return "channel " + name;
    }

    static Set<String> in(Croniqfile file) {
        Set<String> names = in(file.definitions());
        file.channels().forEach(channel -> names.add(channel(channel.name())));
        return names;
    }

    static Set<String> in(Definitions all) {
        Set<String> names = new LinkedHashSet<>();
        all.jobs().forEach(job -> names.add(job(job.key())));
        all.calendars().forEach(calendar -> names.add(calendar(calendar.name())));
        all.groups().keySet().forEach(name -> names.add(group(name)));
        all.alertRules().forEach(rule -> names.add(rule(rule.name())));
        return names;
    }

    /** Its rules no longer cover the jobs that are left out. */
    static Definitions without(Definitions all, Set<String> names) {
        Map<String, Integer> groups = new HashMap<>(all.groups());
        groups.keySet().removeIf(name -> names.contains(group(name)));
        var jobs = all.jobs().stream()
                .filter(job -> !names.contains(job(job.key())))
                .toList();
        Set<String> keys = jobs.stream().map(job -> job.key()).collect(Collectors.toSet());
        return new Definitions(
                jobs,
                all.schedules().stream()
                        .filter(one -> keys.contains(one.jobKey()))
                        .toList(),
                all.calendars().stream()
                        .filter(one -> !names.contains(calendar(one.name())))
                        .toList(),
                groups,
                all.alertRules().stream()
                        .filter(rule -> !names.contains(rule(rule.name())))
                        .map(rule -> rule.withOnly(keys))
                        .toList());
    }

    /** Says whose the first of these names is that a source has. */
    static Optional<String> clash(Set<String> names, Stream<StoredSource> sources) {
        return sources.flatMap(source ->
                        source.names().stream().filter(names::contains).map(name -> belongs(name, source.name())))
                .findFirst();
    }

    static String belongs(String name, String source) {
        String owner = source.equals(JobSources.SERVER) ? "the server's own Croniqfile" : "the source '" + source + "'";
        return "the %s' belongs to %s".formatted(name.replaceFirst(" ", " '"), owner);
    }
}
