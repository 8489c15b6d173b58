package dev.croniq.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.croniq.runner.transport.JobSet;
import dev.croniq.runner.transport.Registration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs that a runner was given before its start, which stand for its program's code. Its {@link Registrar} guards it. */
final class Application {
    private static final Logger LOG = LoggerFactory.getLogger(Application.class);

    private final String runnerId;
    private final Map<String, Registration> jobs = new LinkedHashMap<>();
    private final Set<String> handles = new TreeSet<>();
    private @Nullable String name;
    private @Nullable JobSet declaration;
    private Map<String, String> held = Map.of();

    Application(@Nullable String name, String runnerId) {
        this.name = name;
        this.runnerId = runnerId;
    }

    void define(Registration job) {
        if (!job.equals(jobs.put(job.jobKey(), job))) {
            declaration = null;
        }
    }

    void handle(String key) {
        handles.add(key);
    }

    /** @param stays whether the job is left on the server, rather than retired */
    void drop(String key, boolean stays) {
        if (jobs.remove(key) != null) {
            declaration = null;
        }
        if (!stays) {
            handles.remove(key);
        }
    }

    boolean defines(String key) {
        return jobs.containsKey(key);
    }

    boolean definesAny() {
        return !jobs.isEmpty();
    }

    /** A program with no handler only manages or triggers the jobs of others. */
    boolean takesPart() {
        return definesAny() || (name != null && !handles.isEmpty());
    }

    JobSet declaration() {
        if (declaration == null) {
            Map<String, Object> all = new TreeMap<>();
            jobs.forEach((key, job) -> all.put(key, sorted(job.fields())));
            List<String> others = handles.stream().filter(key -> !defines(key)).toList();
            declaration = new JobSet(
                    name,
                    runnerId,
                    UUID.nameUUIDFromBytes((all + " " + others).getBytes(UTF_8)).toString(),
                    List.copyOf(jobs.keySet()),
                    jobs.values().stream()
                            .map(job -> job.settings().get("renamed_from"))
                            .filter(Objects::nonNull)
                            .map(String::valueOf)
                            .toList(),
                    others,
                    false);
        }
        return declaration;
    }

    /** The job as it is sent, which locks it if it is one of these. */
    Registration marked(Registration job) {
        return defines(job.jobKey())
                ? job.withSetting("application", name)
                        .withSetting("version", declaration().version())
                : job;
    }

    /**
     * Gives the jobs to register.
     *
     * @param first whether to send those too that the server has already, for its warnings
     */
    List<Registration> follow(JobSet.Reply reply, boolean first) {
        if (name == null) {
            name = reply.application();
            declaration = null;
        }
        reply.held().keySet().stream()
                .filter(key -> !Objects.equals(held.get(key), reply.held().get(key)))
                .collect(groupingBy(key -> String.valueOf(reply.held().get(key)), TreeMap::new, toList()))
                .forEach((reason, keys) -> LOG.warn("This copy does not define {} for now: {}", keys, reason));
        held = reply.held();
        reply.retired().forEach(key -> LOG.warn("The job {} is no longer in the code, and is retired for a week", key));
        Set<String> asked = Set.copyOf(reply.register());
        return jobs.values().stream()
                .filter(job -> first ? !held.containsKey(job.jobKey()) : asked.contains(job.jobKey()))
                .toList();
    }

    /** The order of a {@code Map.of} differs from one process to the next. */
    private static Object sorted(Object value) {
        if (!(value instanceof Map<?, ?> map)) {
            return value;
        }
        Map<String, Object> inOrder = new TreeMap<>();
        map.forEach((key, part) -> inOrder.put(String.valueOf(key), part == null ? "" : sorted(part)));
        return inOrder;
    }
}
