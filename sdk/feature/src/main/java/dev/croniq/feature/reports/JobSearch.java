package dev.croniq.feature.reports;

import dev.croniq.plugin.model.Job;
import java.util.Locale;
import java.util.stream.Stream;

/** What a search box for jobs finds. */
public final class JobSearch {
    private JobSearch() {}

    /** Whether the text is a part of the key, the description or a tag, in any letter case. */
    public static boolean mentions(Job job, String search) {
        String part = search.toLowerCase(Locale.ROOT);
        return Stream.concat(Stream.of(job.key(), job.description()), job.tags().stream())
                .anyMatch(text -> text != null && text.toLowerCase(Locale.ROOT).contains(part));
    }
}
