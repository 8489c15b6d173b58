package dev.croniq.feature;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.runner.common.Glob;
import java.util.List;
import java.util.Optional;

/** Which team owns what, at one moment. */
public record Owners(List<Team> teams) {
    public static final Owners NONE = new Owners(List.of());

    public record Team(String name, List<String> jobKeys, List<Channel> channels) {}

    /** A calendar belongs to a team by its name, as a job does by its key. */
    public Optional<String> of(String jobOrCalendar) {
        return teams.stream()
                .filter(team -> Glob.matchesAny(team.jobKeys(), jobOrCalendar))
                .map(Team::name)
                .findAny();
    }

    public List<Channel> channels() {
        return teams.stream().flatMap(team -> team.channels().stream()).toList();
    }

    public boolean isChannelOf(Caller caller, String channel) {
        return teams.stream()
                .filter(team ->
                        team.channels().stream().anyMatch(one -> one.name().equals(channel)))
                .anyMatch(team -> caller.teams().contains(team.name()));
    }

    /** One that no team owns is shared. */
    public boolean showsCalendar(Caller caller, String name) {
        return caller.knows(name) || of(name).map(caller.teams()::contains).orElse(true);
    }

    /** A team changes only its own, since another may be about to use a shared one. */
    public void requireCalendar(Caller caller, String name) {
        if (!caller.mayUse(name) && (caller.actsForTeams() || of(name).isPresent())) {
            throw OperationException.forbidden("%s may change only calendars whose names match %s"
                    .formatted(caller.name(), String.join(", ", caller.jobKeys())));
        }
    }
}
