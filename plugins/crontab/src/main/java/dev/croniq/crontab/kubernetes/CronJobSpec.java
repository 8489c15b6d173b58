package dev.croniq.crontab.kubernetes;

import static dev.croniq.crontab.draft.Syntax.quoted;
import static dev.croniq.crontab.draft.Syntax.value;

import dev.croniq.crontab.draft.Draft;
import dev.croniq.crontab.draft.JobBlock;
import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.crontab.draft.Syntax;
import dev.croniq.crontab.kubernetes.CronJobImport.Flags;
import dev.croniq.crontab.kubernetes.CronJobImport.Mode;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns one CronJob into a job. Each of its fields is carried over, named as left to the cluster, or reported. */
final class CronJobSpec {
    private static final Pattern ZONE_FIRST = Pattern.compile("(?:CRON_)?TZ=(\\S++)\\s++(.*)", Pattern.DOTALL);
    private static final String ANY_DAY = "[*?](/1)?";
    private static final Duration USUAL_GRACE = Duration.ofMinutes(10);
    private static final int USUAL_BACKOFF_LIMIT = 6;
    private static final int LONGEST_NAME = 63;

    /** They place a pod, name it or tidy up after it, and so mean nothing on a host. */
    private static final Pattern ONLY_IN_CLUSTER = Pattern.compile(
            "metadata|name|image|imagePull\\w++|ports|termination\\w++|restartPolicy|dnsPolicy|schedulerName|nodeSelector"
                    + "|nodeName|affinity|tolerations|topologySpreadConstraints|priority\\w*+|preemptionPolicy|os"
                    + "|enableServiceLinks|automountServiceAccountToken|ttlSecondsAfterFinished|completionMode"
                    + "|podReplacementPolicy|manualSelector|selector|requests|cpu|ephemeral-storage|resizePolicy"
                    + "|(?:successful|failed)JobsHistoryLimit");

    private final Draft draft;
    private final Flags flags;
    private final String file;
    private final Field object;
    private final Field spec;
    private final Field template;
    private final Field jobSpec;
    private final List<Field> left = new ArrayList<>();
    private final List<Field.Fault> faults = new ArrayList<>();
    private final List<Runnable> advice = new ArrayList<>();

    CronJobSpec(Draft draft, Flags flags, String file, Field object) {
        this.draft = draft;
        this.flags = flags;
        this.file = file;
        this.object = object;
        this.spec = object.require("spec");
        this.template = spec.require("jobTemplate");
        this.jobSpec = template.require("spec");
    }

    /** @throws Field.Fault if it can get no job */
    void write() {
        Field metadata = object.require("metadata");
        String name = Syntax.slug(metadata.require("name").text(), LONGEST_NAME);
        Field space = metadata.get("namespace");
        String namespace = space.isSet() ? Syntax.slug(space.text(), LONGEST_NAME) : "default";
        boolean watched = flags.mode() == Mode.WATCH;
        String first = watched && !flags.hostGiven() ? "k8s" : draft.target().namespace();
        JobBlock job = new JobBlock(
                draft.freeKey(String.join(":", first, namespace, name)),
                metadata.get("annotations").get("kubernetes.io/description").text());
        boolean suspended =
                spec.get("suspend").isTrue() || jobSpec.get("suspend").isTrue();
        schedule(job);
        if (watched) {
            watch(job);
        } else {
            run(job, "/etc/croniq/%s.%s.env".formatted(namespace, name));
        }
        sortSpec();
        boolean incomplete = !watched && !faults.isEmpty();
        job.addIf(suspended || incomplete || draft.target().paused(), "paused");
        left.sort(Comparator.comparingInt(field -> field.line));
        String leftOut = left.stream()
                .map(field -> "%s (line %d)".formatted(field.name, field.line))
                .collect(Collectors.joining(", "));
        draft.add(
                Syntax.comment("Line %d: CronJob %s/%s".formatted(object.line, namespace, name))
                        + Syntax.comment("Left to the cluster: " + leftOut),
                job);
        String pause = suspended ? ", paused as it is suspended" : incomplete ? ", paused as it is not whole" : "";
        draft.summary()
                .say("  line %d: %s%s; left to the cluster: %s".formatted(object.line, job.key(), pause, leftOut));
        advice.forEach(Runnable::run);
        faults.sort(Comparator.comparingInt(fault -> fault.line));
        faults.forEach(fault -> draft.notCarried(file + ":" + fault.line, String.valueOf(fault.getMessage())));
    }

    /** Kubernetes reads a schedule with robfig/cron, and so as Croniq does. */
    private void schedule(JobBlock job) {
        Field schedule = spec.require("schedule");
        Field zoneField = spec.get("timeZone");
        String text = schedule.text().strip();
        String zone = zoneField.text();
        Matcher zoned = ZONE_FIRST.matcher(text);
        if (zoned.matches()) {
            if (!zone.isEmpty()) {
                throw schedule.fault("names a zone, and so does timeZone, which Kubernetes refuses; keep one");
            }
            zone = zoned.group(1);
            text = zoned.group(2);
        }
        if (zone.isEmpty() && flags.zone() == null) {
            draft.sayAtEnd(
                    "A CronJob with no timeZone is read in UTC. If the cluster's controller has another zone, give --timezone.");
        }
        zone = !zone.isEmpty()
                ? zone
                : flags.zone() == null ? "UTC" : flags.zone().getId();
        if (!text.startsWith("@") && text.split("\\s+", -1).length != 5) {
            throw schedule.fault("must have five fields, or be a word such as @daily");
        }
        text = withDayStepsAsRanges(text);
        check(zoneField.isSet() ? zoneField : schedule, "disabled", zone);
        check(schedule, "cron " + quoted(text), zone);
        if (text.startsWith("@every")) {
            warn(
                    schedule,
                    "Kubernetes counts @every from the CronJob's creation, and Croniq on the clock, so their times differ");
        }
        job.add("cron " + quoted(text)).add("timezone " + value(zone));
    }

    /** Beside the other day field, Linux cron reads a step on a star otherwise. A range means the same to all. */
    private static String withDayStepsAsRanges(String schedule) {
        String[] fields = schedule.split("\\s+", -1);
        if (fields.length != 5 || fields[2].matches(ANY_DAY) || fields[4].matches(ANY_DAY)) {
            return schedule;
        }
        fields[2] = fields[2].replaceFirst("^\\*/", "1-31/");
        fields[4] = fields[4].replaceFirst("^\\*/", "0-6/");
        return String.join(" ", fields);
    }

    private void check(Field field, String schedule, String zone) {
        try {
            draft.checkSchedule(schedule, zone).forEach(text -> warn(field, text));
        } catch (NotCarried fault) {
            throw new Field.Fault(field.line, fault.reason());
        }
    }

    private void watch(JobBlock job) {
        Duration allowed = seconds(spec.get("startingDeadlineSeconds")).plus(deadline());
        job.add("external { grace %s }".formatted(Durations.format(Collections.max(List.of(allowed, USUAL_GRACE)))));
        left.add(template);
        Field policy = spec.get("concurrencyPolicy");
        if (!overlap(policy).equals("allow")) {
            left.add(policy);
        }
        draft.sayAtEnd("A watched job fails until its CronJob reports to the address that 'croniq ping-url KEY' prints."
                + " To let a runner run the commands instead, give --cronjobs run.");
    }

    private void run(JobBlock job, String variablesFile) {
        Field podTemplate = jobSpec.require("template");
        Field pod = podTemplate.require("spec");
        List<Field> containers = pod.require("containers").items();
        if (containers.size() > 1 || pod.get("initContainers").isSet()) {
            throw pod.fault("has several containers, and a job has one command; watch this CronJob instead");
        }
        for (Field count : List.of(jobSpec.get("parallelism"), jobSpec.get("completions"))) {
            if (count.number(1) != 1) {
                throw count.fault("is not 1, and a fire is one run; watch this CronJob instead");
            }
        }
        Field field = containers.get(0);
        long retries = jobSpec.get("backoffLimit").number(USUAL_BACKOFF_LIMIT);
        Duration timeout = Stream.of(deadline(), seconds(pod.get("activeDeadlineSeconds")))
                .filter(limit -> !limit.isZero())
                .min(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
        Field lateness = spec.get("startingDeadlineSeconds");
        String overlap = overlap(spec.get("concurrencyPolicy"));
        job.add("overlap " + overlap)
                .addIf(overlap.equals("allow"), "coalesce schedule")
                .attempts(
                        timeout,
                        retries == 0
                                ? "none"
                                : "exponential { max_attempts %d; base 10s; cap 6m; jitter 0 }".formatted(retries + 1))
                .runsLate(Duration.ofSeconds(lateness.isSet() ? Math.max(1, lateness.number(0)) : 0))
                .on(draft.target());
        if (retries > 0 && !deadline().isZero()) {
            warn(
                    jobSpec.get("activeDeadlineSeconds"),
                    "the timeout holds for each attempt, not for all of them together");
        }
        Field limits = field.get("resources").get("limits");
        Container container = new Container(field);
        container.run(job, user(pod.get("securityContext"), field.get("securityContext")), variablesFile);
        container.passwords().forEach((line, what) -> advice.add(() -> draft.warnOfPassword(file + ":" + line, what)));
        if (!container.fromFile().isEmpty()) {
            warn(
                    field,
                    "create %s on the host, with %s".formatted(variablesFile, String.join(", ", container.fromFile())));
        }
        Stream.of(
                        template,
                        jobSpec,
                        podTemplate,
                        pod,
                        pod.get("securityContext"),
                        field,
                        field.get("securityContext"),
                        field.get("resources"),
                        limits)
                .flatMap(part -> part.unread().stream())
                .forEach(unread ->
                        sort(unread, "has no counterpart under a runner; see to it on the host, then resume the job"));
        draft.sayAtEnd("A CronJob's command now runs on the host, with no container: install what its image held.");
    }

    private String user(Field ofPod, Field ofContainer) {
        String user = id(ofContainer.get("runAsUser"), ofPod.get("runAsUser"));
        String group = id(ofContainer.get("runAsGroup"), ofPod.get("runAsGroup"));
        String chosen = flags.user() != null || user.isEmpty()
                ? draft.target().user()
                : user + (group.isEmpty() ? "" : ":" + group);
        for (Field demand : List.of(ofPod.get("runAsNonRoot"), ofContainer.get("runAsNonRoot"))) {
            if (demand.isTrue() && chosen.matches("(?:root|0)(?::.*)?")) {
                faults.add(demand.fault("is set, but the job would run as root; give --user"));
            }
        }
        return chosen;
    }

    private static String id(Field own, Field inherited) {
        return own.isSet() || inherited.isSet() ? String.valueOf(own.number(inherited.number(0))) : "";
    }

    private void sortSpec() {
        for (Field unread : spec.unread()) {
            if (spec.meant(unread.name).isPresent()) {
                throw unread.fault("is not known to Kubernetes; write "
                        + spec.meant(unread.name).get());
            }
            sort(unread, "is no field of a CronJob's spec; is it indented too little?");
        }
        object.get("apiVersion");
        object.get("status");
        object.unread()
                .forEach(unread -> faults.add(unread.fault("is no field of a CronJob; is it indented too little?")));
    }

    private void sort(Field unread, String otherwise) {
        if (ONLY_IN_CLUSTER.matcher(unread.name).matches()) {
            left.add(unread);
        } else {
            faults.add(unread.fault(otherwise));
        }
    }

    private static String overlap(Field policy) {
        return switch (policy.text().toLowerCase(Locale.ROOT)) {
            case "", "allow" -> "allow";
            case "forbid" -> "skip";
            case "replace" -> "replace";
            default -> throw policy.fault("must be Allow, Forbid or Replace");
        };
    }

    private Duration deadline() {
        return seconds(jobSpec.get("activeDeadlineSeconds"));
    }

    private static Duration seconds(Field field) {
        return Duration.ofSeconds(field.number(0));
    }

    private void warn(Field field, String text) {
        advice.add(() -> draft.summary().warn(file + ":" + field.line, text));
    }
}
