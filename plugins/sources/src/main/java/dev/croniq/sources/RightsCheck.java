package dev.croniq.sources;

import static dev.croniq.sources.Faults.Kind.FORBIDDEN;
import static dev.croniq.sources.Faults.Kind.INVALID;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.feature.Owners;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.language.Suggestions;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.runner.common.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a source to the jobs, runners and channels that its caller may use. */
final class RightsCheck {
    private static final String SHELL = "shell";
    private static final String ASK_FOR_CHANNEL =
            "an admin can allow it with `croniq api-clients update --grant-channels`";

    private final Caller caller;
    private final Scene scene;
    private final Owners owners;
    private final Definitions had;
    private final Faults faults;
    private final boolean rollsBack;
    private final Content earlier;
    private final Map<String, List<String>> earlierRunners;

    RightsCheck(Submission submission, Scene scene, Owners owners, Faults faults) {
        this.owners = owners;
        this.caller = submission.caller();
        this.scene = scene;
        this.faults = faults;
        Content restored = submission.restored();
        AppliedSources.Entry current = scene.sources().get(submission.name());
        had = current == null ? Definitions.NONE : current.live().file().definitions();
        rollsBack = restored != null;
        earlier = restored != null
                ? restored
                : current == null ? Content.EMPTY : current.stored().content();
        earlierRunners = earlier.runnersByJob();
    }

    List<Job> confine(List<Job> jobs) {
        List<Job> confined = new ArrayList<>(jobs.size());
        for (Job job : jobs) {
            try {
                caller.requireJob(job.key());
                confined.add(job.command() == null ? withoutCommand(job) : withCommand(job));
            } catch (OperationException refusal) {
                faults.add(
                        FORBIDDEN,
                        Names.job(job.key()),
                        "job '%s': %s".formatted(job.key(), refusal.getMessage()),
                        null);
            }
        }
        return confined;
    }

    /** Where there are teams, a calendar belongs to one by its name. */
    void checkCalendars(Definitions wanted) {
        for (String name : Calendars.changed(had, wanted)) {
            try {
                owners.requireCalendar(caller, name);
            } catch (OperationException refusal) {
                faults.add(FORBIDDEN, Names.calendar(name), refusal.getMessage(), null);
            }
        }
        for (ScheduleDefinition schedule : wanted.schedules()) {
            String name = schedule.calendar();
            if (name != null && !owners.showsCalendar(caller, name)) {
                faults.add(
                        FORBIDDEN,
                        Names.job(schedule.jobKey()),
                        "the name '%s' is for another team's calendars".formatted(name),
                        null);
            }
        }
    }

    void checkAlerts(Croniqfile file, List<Channel> ofServer) {
        for (Channel channel : file.channels()) {
            String name = Names.channel(channel.name());
            checkName(name, channel.name());
            if (channel.kind().equals(SHELL)) {
                faults.add(FORBIDDEN, name, "a source cannot have a shell channel, which runs on the server", null);
            } else if (GrantedValues.grantsOf(caller).stream().noneMatch(grant -> grant.hasChannel(channel))) {
                String message =
                        "%s is not granted the target of the channel '%s'".formatted(caller.name(), channel.name());
                faults.add(FORBIDDEN, name, message, ASK_FOR_CHANNEL);
            }
        }
        Set<String> own = file.channels().stream().map(Channel::name).collect(Collectors.toSet());
        for (AlertRule rule : file.definitions().alertRules()) {
            if (rule.origin() == AlertRule.Origin.CRONIQFILE) {
                checkRule(rule, own, ofServer);
            }
        }
    }

    private void checkRule(AlertRule rule, Set<String> own, List<Channel> ofServer) {
        String name = Names.rule(rule.name());
        checkName(name, rule.name());
        rule.when().stream()
                .filter(LiveSource.OF_THE_SERVER::contains)
                .forEach(kind -> faults.add(
                        FORBIDDEN,
                        name,
                        "'when %s' concerns the whole server, and a source's rules only its own jobs".formatted(kind),
                        "put the rule in the server's own Croniqfile"));
        for (String used : rule.channels()) {
            if (own.contains(used) || owners.isChannelOf(caller, used)) {
                continue;
            }
            Channel channel = Stream.concat(ofServer.stream(), owners.channels().stream())
                    .filter(one -> one.name().equals(used))
                    .findAny()
                    .orElse(null);
            if (!isGranted(used)) {
                String message = "the source has no channel '%s', and %s is granted none of that name"
                        .formatted(used, caller.name());
                faults.add(FORBIDDEN, name, message, ASK_FOR_CHANNEL);
            } else if (channel == null) {
                faults.add(INVALID, name, "unknown channel '%s'".formatted(used), Suggestions.among(used, own));
            } else if (channel.kind().equals(SHELL)) {
                faults.add(FORBIDDEN, name, "a source cannot use the shell channel '%s'".formatted(used), null);
            }
        }
    }

    private void checkName(String head, String name) {
        if (name.contains("@") || head.equals(Names.rule("default"))) {
            faults.add(
                    INVALID,
                    head,
                    "'%s' is like the names that Croniq itself gives".formatted(name),
                    "choose another, with no '@'");
        }
    }

    private boolean isGranted(String channel) {
        return GrantedValues.grantsOf(caller).stream().anyMatch(grant -> Glob.matchesAny(grant.channels(), channel));
    }

    /** A pin decides who may take a runner's id, so it takes the grant too. */
    private Job withoutCommand(Job job) {
        String pin = job.routing().runnerId();
        if (pin != null
                && !caller.has(Scope.ADMIN)
                && caller.grants().stream()
                        .noneMatch(held -> held.holdsFor(job.key())
                                && Glob.matchesAny(held.grant().runners(), pin))) {
            throw OperationException.forbidden("%s is not granted the runner '%s'".formatted(caller.name(), pin));
        }
        return job;
    }

    /** An old version may spell out secrets that the caller has never seen, so it counts as a job that is edited. */
    private Job withCommand(Job job) {
        Job held = job.withRouting(job.routing().withWithin(runnersSoFar(job.key())));
        return caller.confine(rollsBack ? held : null, held);
    }

    /** What an admin applies to a team's source stays on the team's runners. */
    private @Nullable List<String> runnersSoFar(String key) {
        if (rollsBack || earlierRunners.containsKey(key)) {
            return earlierRunners.get(key);
        }
        Job live = scene.job(key);
        if (live != null && live.command() != null) {
            List<String> within = live.routing().within();
            return within == null || within.isEmpty() ? null : within;
        }
        return earlier.reach().isEmpty() ? null : earlier.reach().get(0).runners();
    }
}
