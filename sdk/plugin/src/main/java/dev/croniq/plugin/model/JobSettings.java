package dev.croniq.plugin.model;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every {@link Setting} that {@link Job} declares. */
public final class JobSettings {
    public static final List<JobSetting> ALL = within(Job.class, List.of()).toList();
    static final Job DEFAULTS = defaults(Job.class).withStated(List.of());
    private static final List<JobSetting> FOLLOWING =
            ALL.stream().filter(JobSetting::followsCommand).toList();

    private JobSettings() {}

    public static List<String> names() {
        return ALL.stream().map(JobSetting::name).toList();
    }

    /** The job with another command, or with none. Each setting that nobody gave takes the default that goes with it. */
    public static Job withCommand(Job job, @Nullable Command command) {
        Job changed = job.withCommand(command);
        for (JobSetting setting : FOLLOWING) {
            if (!job.stated().contains(setting.name())
                    && Objects.equals(setting.of(job), setting.byDefault(job.command()))) {
                changed = setting.put(changed, setting.byDefault(command));
            }
        }
        return changed;
    }

    /** The job with these attempts, which it keeps whatever it runs. */
    public static Job withAttempts(Job job, int attempts) {
        return ALL.get(names().indexOf("max_retries")).set(job, attempts);
    }

    /** The settings of a job as the API shows them, with an object for each group. */
    public static Map<String, @Nullable Object> of(Job job) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>(2 * ALL.size());
        Map<String, Map<String, @Nullable Object>> groups = new LinkedHashMap<>();
        for (JobSetting setting : ALL) {
            String group = setting.group();
            (group.isEmpty() ? fields : groups.computeIfAbsent(group, name -> new LinkedHashMap<>()))
                    .put(setting.field(), setting.of(job));
        }
        fields.putAll(groups);
        return fields;
    }

    static <T> T defaults(Class<T> type) {
        return Records.build(type, part -> {
            if (part.isAnnotationPresent(Setting.class)) {
                return JobSetting.at(List.of(part)).byDefault();
            }
            return holdsSettings(part) && !Records.mayBeNull(part) ? defaults(part.getType()) : null;
        });
    }

    private static Stream<JobSetting> within(Class<?> type, List<RecordComponent> above) {
        return Records.components(type).stream().flatMap(part -> {
            List<RecordComponent> path =
                    Stream.concat(above.stream(), Stream.of(part)).toList();
            return part.isAnnotationPresent(Setting.class)
                    ? Stream.of(JobSetting.at(path))
                    : holdsSettings(part) ? within(part.getType(), path) : Stream.empty();
        });
    }

    private static boolean holdsSettings(RecordComponent part) {
        return part.getType().isRecord() && !part.isAnnotationPresent(Setting.class);
    }

    /** Reads a stored job over the defaults, so that a new setting needs no migration. */
    static final class Reader extends JsonDeserializer<Job> {
        @Override
        public Job deserialize(JsonParser in, DeserializationContext context) throws IOException {
            JsonNode stored = context.readTree(in);
            Job job = (Job) over(DEFAULTS, stored, context);
            // Schema 2 did not record what was asked for, so any of a command's values may have been.
            return job.command() == null || stored.has("stated")
                    ? job
                    : job.withStated(
                            FOLLOWING.stream().map(JobSetting::name).sorted().toList());
        }

        private static Object over(Object defaults, JsonNode stored, DeserializationContext context)
                throws IOException {
            if (!stored.isObject()) {
                return context.reportInputMismatch(defaults.getClass(), "a job and its parts must be objects");
            }
            return Records.build(defaults.getClass(), part -> {
                JsonNode value = stored.get(Records.name(part));
                if (value == null || value.isNull()) {
                    return value == null ? Records.get(part, defaults) : null;
                }
                Object usual = Records.get(part, defaults);
                return usual != null && holdsSettings(part)
                        ? over(usual, value, context)
                        : context.readTreeAsValue(value, context.constructType(part.getGenericType()));
            });
        }
    }
}
