package dev.croniq.crontab.systemd;

import static dev.croniq.crontab.draft.Syntax.comment;
import static dev.croniq.crontab.draft.Syntax.quoted;
import static dev.croniq.crontab.draft.Syntax.value;

import dev.croniq.crontab.draft.Draft;
import dev.croniq.crontab.draft.JobBlock;
import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.crontab.draft.Syntax;
import dev.croniq.crontab.systemd.Setting.Fate;
import dev.croniq.plugin.model.LikelySecrets;
import dev.croniq.plugin.model.Secrets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns one timer and its service into a job, and accounts for each of their lines. */
final class TimerJob {
    /**
     * A cancel stops the unit. The journal has the service's output, and tells of a condition that was not met. The unit's
     * result comes last, since a failure's error quotes the last lines.
     */
    private static final String START = "u=%3$s; t=$(date +%%s.%%N); trap 'systemctl%1$s stop $u' TERM;"
            + " systemctl%1$s start%2$s $u; r=$?; %4$s $u -q -o cat -S @$t;"
            + " [ $r = 0 ] || systemctl%1$s show -p Result -p ExecMainStatus $u >&2; exit $r";

    private static final int LONGEST_NAME = 120;

    private final Draft draft;
    private final UnitFolders folders;
    private final Unit timerUnit;
    private final Timer timer;
    private final @Nullable String user;
    private final List<Unit> units = new ArrayList<>();
    private final List<String> reasonsForUnit = new ArrayList<>();

    /** @param user whose own manager runs the timer; null for the system's */
    TimerJob(Draft draft, UnitFolders folders, Unit timerUnit, @Nullable String user, boolean startUnit) {
        this.draft = draft;
        this.folders = folders;
        this.timerUnit = timerUnit;
        this.timer = new Timer(timerUnit, draft);
        this.user = user;
        units.add(timerUnit);
        if (startUnit) {
            reasonsForUnit.add("--start-units");
        }
        if (user != null) {
            reasonsForUnit.add("the environment of its user's manager");
        }
    }

    UnitName service() {
        return timer.service();
    }

    /** @return whether it has become a job */
    boolean write() {
        String file = timerUnit.files().get(0).name();
        draft.summary().say("%s: a systemd timer%s".formatted(timerUnit.name(), user == null ? "" : " of " + user));
        draft.heading(file);
        String fault = null;
        try {
            timer.read();
            add();
        } catch (NotCarried whole) {
            fault = whole.reason();
            settings().forEach(setting -> setting.become(Fate.NOT_CARRIED));
        }
        for (Setting setting : settings()) {
            if (setting.fault() != null) {
                // The unit's file stays where it is, so the comment need not keep a password.
                Secrets secrets = Secrets.of(LikelySecrets.all(setting.text()));
                draft.notCarried(setting.place, secrets.mask(setting.fault()), LikelySecrets.mask(setting.text()));
            }
        }
        if (fault != null) {
            draft.notCarried(file, "the timer gets no job, and should stay enabled: " + LikelySecrets.mask(fault));
        }
        units.forEach(unit ->
                unit.files().forEach(each -> draft.summary().say("  %s: %s".formatted(each.name(), each.tally()))));
        return fault == null;
    }

    private List<Setting> settings() {
        return units.stream().flatMap(unit -> unit.all().stream()).toList();
    }

    private void add() {
        UnitName name = timer.service();
        if (timerUnit.all().stream()
                .anyMatch(setting -> setting.key.equalsIgnoreCase("Unit") && setting.fault() != null)) {
            throw new NotCarried("it is not clear which unit it starts");
        }
        if (!name.type().equals("service")) {
            throw new NotCarried("it starts %s, and only a service has a result to report".formatted(name));
        }
        if (folders.isMasked(name)) {
            throw new NotCarried(name + " is masked, or empty, so it never runs");
        }
        Unit unit = folders.read(name).orElseGet(() -> missing(name));
        units.add(unit);
        if (!timer.fires()) {
            throw new NotCarried("it has no OnCalendar= or other time that can be carried over");
        }
        Service service = new Service(unit, timerUnit.name());
        if (!unit.files().isEmpty()) {
            service.read();
        }
        reasonsForUnit.addAll(service.needsUnitFor());
        if (timer.waitsAfterBoot() && !service.timeout().isZero()) {
            reasonsForUnit.add("a timeout that starts after the wait for the boot");
        }
        add(unit, service);
    }

    private Unit missing(UnitName name) {
        draft.summary()
                .warn(
                        timerUnit.files().get(0).name(),
                        "%s is not among the files; copy it too, or check that the host has it".formatted(name));
        reasonsForUnit.add("want of its file");
        return new Unit(name, List.of());
    }

    private void add(Unit unit, Service service) {
        boolean direct = reasonsForUnit.isEmpty();
        JobBlock job = described(unit);
        timer.schedule(job);
        timer.limitOverlap(job.addIf(draft.target().paused(), "paused"));
        job.attempts(direct ? service.timeout() : Duration.ZERO, "none")
                .runsLate(timer.longestWait())
                .on(draft.target());
        if (direct) {
            service.run(job, timer.prelude());
        } else {
            service.leaveToUnit();
            start(job, unit, service.isOneshot());
        }
        String how = direct
                ? "runs the command of " + unit.name()
                : "starts %s, for %s".formatted(unit.name(), String.join(", ", reasonsForUnit));
        String unused = settings().stream()
                .filter(setting -> setting.fate() == Fate.NO_EFFECT)
                .map(setting -> comment("Without effect here: %s= (%s)".formatted(setting.key, setting.place)))
                .collect(Collectors.joining());
        draft.add(comment("It " + how) + unused, job);
        draft.summary().say("  %s %s".formatted(job.key(), how));
        if (direct) {
            service.passwords().forEach(draft::warnOfPassword);
            unit.last("Service", "EnvironmentFile")
                    .ifPresent(
                            setting -> draft.summary()
                                    .warn(
                                            setting.place,
                                            "a runner masks each value of this file in the log, and fails on a line that is"
                                                    + " neither NAME=value nor a # comment; --start-units leaves the file to systemd"));
        }
    }

    private JobBlock described(Unit service) {
        Unit describing = service.description().isEmpty() ? timerUnit : service;
        describing.last("Unit", "Description").ifPresent(setting -> setting.become(Fate.CARRIED));
        return new JobBlock(
                draft.freeKey(String.join(
                        ":",
                        draft.target().namespace(),
                        user == null ? "systemd" : "systemd-" + Syntax.slug(user),
                        Syntax.slug(UnitName.unescape(timerUnit.name().stem()), LONGEST_NAME))),
                describing.description());
    }

    private void start(JobBlock job, Unit unit, boolean oneshot) {
        if (unit.isOn("Unit", "RefuseManualStart")) {
            throw new NotCarried(
                    unit.name() + " has RefuseManualStart=, so no job can start it; turn that off in a drop-in");
        }
        boolean remains = unit.isOn("Service", "RemainAfterExit");
        if (remains && timer.repeats()) {
            throw new NotCarried(unit.name() + " has RemainAfterExit=, so it runs once, and each later start would"
                    + " succeed and do nothing; turn that off in a drop-in");
        }
        // The start of a oneshot service is its whole run. Waiting for any other needs D-Bus.
        String command = START.formatted(
                user == null ? "" : " --user",
                oneshot || remains ? "" : " --wait",
                Syntax.shellWord(unit.name().full()),
                user == null ? "journalctl --sync; journalctl -u" : "journalctl --user-unit");
        String manager = user == null ? "" : "export XDG_RUNTIME_DIR=/run/user/$(id -u); ";
        job.runner(
                "shell",
                List.of(
                        "command " + quoted(timer.prelude() + manager + command),
                        "user " + value(user == null ? "root" : user),
                        "workdir /"),
                Map.of());
    }
}
