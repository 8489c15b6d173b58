package dev.croniq.crontab.systemd;

import dev.croniq.crontab.draft.Draft;
import dev.croniq.crontab.draft.JobBlock;
import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.crontab.draft.Syntax;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** When a timer fires, and what it starts. Reading one decides the fate of each of its lines. */
final class Timer {
    private static final String ON_BOOT = "on host_boot";
    private static final List<String> AFTER_BOOT = List.of("OnBootSec", "OnStartupSec", "OnActiveSec");
    private static final List<String> AFTER_RUN = List.of("OnUnitActiveSec", "OnUnitInactiveSec");
    private static final List<String> TRIGGERS = Stream.of(List.of("OnCalendar"), AFTER_BOOT, AFTER_RUN)
            .flatMap(List::stream)
            .toList();
    private static final List<String> UNMATCHED = List.of("WakeSystem", "OnClockChange", "OnTimezoneChange");
    private static final List<String> KEYS = Stream.of(
                    TRIGGERS,
                    UNMATCHED,
                    List.of("Unit", "Persistent", "RandomizedDelaySec", "RandomizedOffsetSec", "DeferReactivation"),
                    List.of("AccuracySec", "FixedRandomDelay", "RemainAfterElapse"))
            .flatMap(List::stream)
            .toList();
    /** They order the start of the timer itself, or describe it. */
    private static final List<String> HARMLESS = List.of(
            "Description",
            "Documentation",
            "After",
            "Before",
            "DefaultDependencies",
            "SourcePath",
            "RefuseManualStart",
            "RefuseManualStop");

    private final Unit unit;
    private final Draft draft;
    private final Set<String> schedules = new LinkedHashSet<>();
    private final List<String> conditions = new ArrayList<>();
    private final List<String> assertions = new ArrayList<>();
    private UnitName service;
    private Duration bootDelay = Duration.ZERO;
    private Duration spread = Duration.ZERO;

    Timer(Unit unit, Draft draft) {
        this.unit = unit;
        this.draft = draft;
        this.service = new UnitName(unit.name().stem() + ".service");
    }

    void read() {
        unit.failMiswritten("Timer", KEYS);
        unit.failMiswritten("Unit", HARMLESS);
        unit.in("Timer").stream()
                .filter(setting -> !KEYS.contains(setting.key))
                .forEach(setting -> setting.fail("systemd knows no such setting of a timer"));
        // Unlike other settings, the first one counts.
        unit.in("Timer").stream()
                .filter(setting -> setting.key.equals("Unit") && !setting.value.isEmpty())
                .findFirst()
                .ifPresent(setting -> setting.carry(() -> service = started(expanded(setting))));
        unit.list("Timer", TRIGGERS::contains).forEach(setting -> setting.carry(() -> addTrigger(setting)));
        for (String key : List.of("RandomizedDelaySec", "RandomizedOffsetSec")) {
            unit.last("Timer", key).ifPresent(setting -> setting.carry(() -> addSpread(setting)));
        }
        for (String key : List.of("Persistent", "DeferReactivation")) {
            unit.last("Timer", key).ifPresent(setting -> setting.carry(() -> Values.bool(setting.value)));
        }
        UNMATCHED.stream()
                .filter(key -> unit.isOn("Timer", key))
                .forEach(key -> unit.last("Timer", key)
                        .ifPresent(setting -> setting.fail("Croniq can neither wake a host nor watch its clock")));
        readChecks("Condition", conditions);
        readChecks("Assert", assertions);
        unit.in("Unit").forEach(this::readRelation);
    }

    UnitName service() {
        return service;
    }

    boolean fires() {
        return !schedules.isEmpty();
    }

    boolean repeats() {
        return !schedules.equals(Set.of(ON_BOOT));
    }

    boolean waitsAfterBoot() {
        return !bootDelay.isZero();
    }

    /** What a shell does before the service: it waits out the time after a boot, and checks the timer's conditions. */
    String prelude() {
        String wait =
                "w=$((%d - $(cut -d. -f1 /proc/uptime))); [ $w -le 0 ] || sleep $w; ".formatted(bootDelay.toSeconds());
        return (waitsAfterBoot() ? wait : "") + check(conditions, 0) + check(assertions, 1);
    }

    void schedule(JobBlock job) {
        for (String schedule : schedules) {
            boolean spreads = !spread.isZero() && isPlanned(schedule);
            job.add(schedule + (spreads ? " { spread %s }".formatted(Durations.format(spread)) : ""));
        }
        job.add("timezone " + Syntax.value(draft.target().timezone().getId()));
    }

    /** A fire that comes during a run starts one more run when that has ended, however many such fires there were. */
    void limitOverlap(JobBlock job) {
        if (unit.isOn("Timer", "DeferReactivation")) {
            job.add("overlap skip");
        } else {
            job.add("overlap queue").add("coalesce schedule");
        }
    }

    Duration longestWait() {
        boolean persistent = unit.isOn("Timer", "Persistent")
                && schedules.stream().anyMatch(schedule -> schedule.startsWith("oncalendar"));
        return persistent ? Duration.ZERO : JobBlock.LONGEST_WAIT;
    }

    private static boolean isPlanned(String schedule) {
        return !schedule.equals(ON_BOOT) && !schedule.startsWith("fixed_delay");
    }

    private UnitName started(String text) {
        UnitName name = new UnitName(text);
        if (!name.isValid()) {
            throw new NotCarried("this is no name of a unit, such as backup.service" + Values.commentHint(text));
        }
        String instance = unit.name().instance();
        return name.isTemplate()
                ? name.withInstance(instance.isEmpty() ? unit.name().prefix() : instance)
                : name;
    }

    private void addTrigger(Setting setting) {
        String value = expanded(setting);
        if (AFTER_BOOT.contains(setting.key)) {
            Duration delay = Values.span(value);
            if (!schedules.add(ON_BOOT) && !delay.equals(bootDelay)) {
                throw new NotCarried("a job runs once for each boot, and an earlier line says when");
            }
            bootDelay = delay;
            return;
        }
        String schedule = switch (setting.key) {
            case "OnCalendar" -> "oncalendar " + Syntax.quoted(value);
            case "OnUnitActiveSec" -> "every " + Durations.format(Values.span(value));
            default -> "fixed_delay " + Durations.format(Values.span(value));
        };
        try {
            draft.checkSchedule(schedule, draft.target().timezone().getId()).forEach(text -> warn(setting, text));
        } catch (NotCarried fault) {
            throw new NotCarried(fault.reason() + Values.commentHint(value));
        }
        schedules.add(schedule);
        if (setting.key.equals("OnUnitActiveSec")) {
            warn(
                    setting,
                    "'%s' keeps the interval, but counts it on the clock, not from the last start".formatted(schedule));
        }
        if (AFTER_RUN.contains(setting.key)
                && unit.list("Timer", TRIGGERS::contains).stream().allMatch(other -> AFTER_RUN.contains(other.key))) {
            warn(setting, "systemd counts this only once something else has started the service; here it always fires");
        }
    }

    private void addSpread(Setting setting) {
        spread = spread.plus(Values.span(setting.value));
        if (!spread.isZero() && !schedules.stream().allMatch(Timer::isPlanned)) {
            warn(setting, "a run that follows a boot, or the end of the last run, gets no random delay");
        }
    }

    private void readChecks(String kind, List<String> checks) {
        unit.list("Unit", key -> key.startsWith(kind))
                .forEach(setting -> setting.carry(() -> checks.add(setting.key + "=" + expanded(setting))));
    }

    private static String check(List<String> checks, int exitCode) {
        return checks.isEmpty()
                ? ""
                : checks.stream()
                        .map(check -> Syntax.shellWord(check.replace("%", "%%")))
                        .collect(Collectors.joining(
                                " ",
                                // A missing program must not pass for a condition that is not met.
                                "systemd-analyze condition ",
                                " || exit $(($? == 1 ? %d : 1)); ".formatted(exitCode)));
    }

    private void readRelation(Setting setting) {
        if (HARMLESS.contains(setting.key)
                || setting.value.isEmpty()
                || setting.key.matches("(?:Condition|Assert).*")) {
            return;
        }
        boolean pullsIn = setting.key.matches("Wants|Requires");
        if (pullsIn && setting.value.replace("%i", unit.name().instance()).equals(service.full())) {
            warn(setting, "this also runs the service whenever the timer is started; the job does not");
        } else if (!(pullsIn && Service.isAlwaysUp(setting.value))
                && !setting.text().equals("Conflicts=shutdown.target")) {
            setting.fail("it concerns the timer as a unit, which is gone after the cutover; move it to the service");
        }
    }

    private String expanded(Setting setting) {
        try {
            return Values.withSpecifiers(setting.value, unit.name());
        } catch (NeedsUnit onlyOnHost) {
            throw new NotCarried("only the host knows " + onlyOnHost.getMessage());
        }
    }

    private void warn(Setting setting, String text) {
        draft.summary().warn(setting.place, text);
    }
}
