package dev.croniq.croniqfile;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.model.Job;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job while its directives are read. The {@code defaults} are one too, from which each job starts.
 *
 * @param timezone for schedules that name none; likewise {@code window} and {@code spread}
 * @param retryNone kept apart from the policy, so that a job which names a strategy inherits the number of attempts
 * @param schedules read last, when everything that they inherit is known
 */
@RecordBuilder
record JobDraft(
        Job job,
        @Nullable ZoneId timezone,
        @Nullable String window,
        @Nullable Duration spread,
        boolean retryNone,
        List<Directive> schedules)
        implements JobDraftBuilder.With {

    static final JobDraft BUILT_IN = new JobDraft(Job.named(""), null, null, null, false, List.of());
}
