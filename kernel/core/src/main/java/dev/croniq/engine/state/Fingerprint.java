package dev.croniq.engine.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSetting;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A stored number that tells whether a definition has changed. */
public final class Fingerprint {
    // Unset fields are left out, so that a release that adds one does not make every definition look edited.
    private static final ObjectMapper STABLE = Json.MAPPER
            .copy()
            .setDefaultPropertyInclusion(JsonInclude.Include.NON_DEFAULT)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

    /** The settings with a default that the first release wrote into every fingerprint. Never add to these. */
    private static final Set<String> ALWAYS_WRITTEN = Set.of(
            "execution_mode",
            "timeout",
            "retry.strategy",
            "max_retries",
            "retry.base",
            "retry.cap",
            "retry.step",
            "retry.delay",
            "retry.jitter",
            "dead_letter_enabled",
            "dead_letter_retention",
            "catch_up",
            "max_queue_depth",
            "overlap",
            "coalesce",
            "priority");

    private Fingerprint() {}

    /** A later setting counts only where it differs from its default, so that a new one makes no job look edited. */
    public static long ofJob(Job job, List<ScheduleDefinition> schedules) {
        return ofJob(job, schedules, setting -> !ALWAYS_WRITTEN.contains(setting.name()));
    }

    static long ofJob(Job job, List<ScheduleDefinition> schedules, Predicate<JobSetting> later) {
        // A command's own defaults are no edit either, so they count as a handler's.
        ObjectNode written = STABLE.valueToTree(JobSettings.withCommand(job, null)
                .withCommand(job.command())
                .withStated(List.of())
                .withSource(null)
                .withRenamedFrom(null)
                .withRouting(job.routing().withWithin(null)));
        for (JobSetting setting : JobSettings.ALL) {
            if (later.test(setting) && !setting.about().byDefault().isEmpty()) {
                List<String> path = setting.storedAt();
                JsonNode owner = path.size() == 1 ? written : written.path(path.get(0));
                if (owner instanceof ObjectNode fields) {
                    String name = path.get(path.size() - 1);
                    if (Objects.equals(setting.of(job), setting.byDefault())) {
                        fields.remove(name);
                    } else {
                        fields.putPOJO(name, setting.of(job));
                    }
                }
            }
        }
        return of(written, schedules);
    }

    public static long of(@Nullable Object... parts) {
        try {
            UUID hash = UUID.nameUUIDFromBytes(STABLE.writeValueAsBytes(parts));
            return hash.getMostSignificantBits() ^ hash.getLeastSignificantBits();
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
