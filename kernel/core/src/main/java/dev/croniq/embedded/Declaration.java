package dev.croniq.embedded;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.croniqfile.JobKeys;
import dev.croniq.croniqfile.ScheduleLine;
import dev.croniq.plugin.language.Suggestions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.runner.Handler;
import dev.croniq.runner.common.Durations;
import dev.croniq.runner.transport.Registration;
import dev.croniq.schedule.Schedule;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.SecondsField;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job as the application's code has it.
 *
 * @param own takes the place of the registration's schedule
 */
record Declaration(Registration job, @Nullable Schedule own, Handler handler) {
    String key() {
        return job.jobKey();
    }

    /**
     * Spells out the defaults, so that a setting that is taken out of the code does not live on in the store.
     *
     * @throws IllegalArgumentException if the key or the schedule is faulty
     */
    Registration registration(@Nullable ZoneId zone, SecondsField seconds) {
        Job usual = Job.named(JobKeys.check(key()));
        Map<String, Object> settings = new HashMap<>(job.settings());
        for (String name : settings.keySet()) {
            if (!JobSettings.names().contains(name)) {
                throw new IllegalArgumentException("job %s: '%s' is no setting; %s"
                        .formatted(key(), name, Suggestions.among(name, JobSettings.names())));
            }
        }
        settings.putIfAbsent("timeout", Durations.format(usual.timeout()));
        settings.putIfAbsent("max_retries", usual.retry().maxAttempts());
        settings.putIfAbsent("overlap", usual.overlap().name());
        try {
            return job.with()
                    .schedule(schedule(seconds))
                    .timezone(requireNonNullElse(job.timezone(), zone == null ? "" : zone.getId()))
                    .calendar(requireNonNullElse(job.calendar(), ""))
                    .settings(settings)
                    .build();
        } catch (ScheduleException e) {
            throw new IllegalArgumentException("job %s: %s".formatted(key(), e.getMessage()), e);
        }
    }

    private String schedule(SecondsField seconds) {
        if (own != null) {
            if (job.calendar() != null) {
                throw ScheduleException.schedule("a schedule of your own takes no calendar");
            }
            return ScheduleDefinition.CUSTOM;
        }
        ScheduleDefinition blank = ScheduleDefinition.of(key(), key(), "").withCalendar(job.calendar());
        ScheduleLine line = ScheduleLine.parse(job.schedule(), blank);
        seconds.check(line.definition().expression());
        return line.mode() == null ? "queued " + job.schedule() : job.schedule();
    }
}
