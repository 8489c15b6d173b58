package dev.croniq.croniqfile;

import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Routing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The settings that cannot stand together in a job, whether a Croniqfile or the API gives them. */
final class Conflicts {
    private static final Job USUAL = Job.named("");

    /**
     * @param field its name in the API
     * @param differs whether a job has it, where no text tells what was written
     */
    record Part(String directive, String field, Predicate<Job> differs) {
        Part(String name, Predicate<Job> differs) {
            this(name, name, differs);
        }
    }

    /** @param problem has a place for the part's name */
    record Conflict(Part part, String problem, String advice) {}

    private static final Part MAX_CONCURRENT = new Part("max_concurrent", job -> job.maxConcurrent() > 0);
    private static final Part GROUP = new Part("concurrency_group", job -> job.group() != null);

    /** Only a Croniqfile has this word. The API says {@code overlap}. */
    private static final Part SINGLETON = new Part("singleton", job -> false);

    private static final List<Part> NOT_EXTERNAL = List.of(
            new Part("runner", "command", job -> job.command() != null),
            new Part("runner", "routing", job -> !job.routing().equals(Routing.ANY)),
            new Part(
                    "retry",
                    job -> job.command() == null
                            && job.retry().maxAttempts() > 1
                            && !job.retry().equals(USUAL.retry())),
            new Part("timeout", job -> job.command() == null && !job.timeout().equals(USUAL.timeout())),
            new Part("run_on_register", Job::runOnRegister),
            new Part("rate_limit", job -> job.rateLimit() != null),
            SINGLETON,
            new Part("overlap", job -> job.overlap() != Job.Overlap.ALLOW),
            MAX_CONCURRENT,
            GROUP);

    private static final List<Part> NOT_EPHEMERAL = List.of(
            SINGLETON,
            MAX_CONCURRENT,
            GROUP,
            new Part("coalesce", job -> job.coalesce() != Job.Coalesce.OFF),
            new Part("external", "external_grace", job -> job.external() != null));

    private Conflicts() {}

    static List<Conflict> in(Job job) {
        return in(job, part -> part.differs().test(job));
    }

    /** @param given what the job itself asks for, as against what {@code defaults} gave to all */
    static List<Conflict> in(Job job, Predicate<Part> given) {
        List<Conflict> found = new ArrayList<>();
        if (job.maxConcurrent() > 0 && job.overlap() != Job.Overlap.ALLOW) {
            found.add(new Conflict(
                    MAX_CONCURRENT,
                    "'%s' conflicts with 'singleton' and 'overlap', which allow one run at a time",
                    "remove it, or write 'overlap allow'"));
        }
        among(NOT_EXTERNAL, job.external() != null, given)
                .forEach(part -> found.add(new Conflict(
                        part,
                        "an external job cannot have '%s', since Croniq does not run it",
                        "remove it, or remove 'external'")));
        among(NOT_EPHEMERAL, job.mode() == Job.Mode.EPHEMERAL, given)
                .forEach(part -> found.add(
                        new Conflict(part, "an ephemeral job cannot have '%s'", "remove it, or make the job queued")));
        return found;
    }

    private static Stream<Part> among(List<Part> parts, boolean applies, Predicate<Part> given) {
        return parts.stream().filter(part -> applies && given.test(part));
    }
}
