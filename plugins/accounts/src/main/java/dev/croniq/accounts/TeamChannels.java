package dev.croniq.accounts;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.feature.Host;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.operations.Teams;
import java.util.List;
import java.util.Optional;

/** Compiles the alert channels that teams define. Each call blocks. */
record TeamChannels(Host host) {

    static String fullName(String team, String channel) {
        return channel + "@" + team;
    }

    /** Refuses what the language does, and what the team is not granted. */
    Channel compile(StoredTeam team, String name, String definition) {
        Croniqfile file;
        try {
            file = host.configuration().loader().loadRequest("alerts { channel own { " + definition + "\n} }");
        } catch (CroniqfileException e) {
            throw OperationException.invalidValue(
                    "definition", "is wrong: " + e.errors().get(0).message());
        }
        // The server's failure hook is among the channels of every file.
        List<Channel> own =
                file.channels().stream().filter(one -> one.name().equals("own")).toList();
        if (own.isEmpty() || definition.matches("(?s).*(\\}\\s*(\\}|channel|rule)|default_rule).*")) {
            throw OperationException.invalidValue("definition", "must be one target and its options, and no more");
        }
        Channel channel = new Channel(
                fullName(team.name(), name), own.get(0).target(), own.get(0).options());
        if (!team.grant().hasChannel(channel)) {
            throw OperationException.forbidden(
                    team.grant().channels().isEmpty()
                            ? "the team %s is granted no channels; an admin can add some, such as webhook:https://hooks.slack.com/*"
                                    .formatted(team.name())
                            : "the team %s may send alerts only to %s, and never to a shell command"
                                    .formatted(
                                            team.name(),
                                            String.join(", ", team.grant().channels())));
        }
        return channel;
    }

    /** Those that work: a plugin may have gone since, or a part of the grant. */
    List<Channel> of(StoredTeam team) {
        return team.channels().entrySet().stream()
                .flatMap(entry -> {
                    try {
                        return Optional.of(compile(team, entry.getKey(), entry.getValue())).stream();
                    } catch (OperationException unusable) {
                        return Optional.<Channel>empty().stream();
                    }
                })
                .toList();
    }

    Teams.TeamChannel view(StoredTeam team, String name) {
        String full = fullName(team.name(), name);
        try {
            Channel channel = compile(team, name, team.channels().getOrDefault(name, ""));
            String target = host.extensions(Notifier.class).stream()
                    .filter(notifier -> notifier.kind().equals(channel.kind()))
                    .findFirst()
                    .orElseThrow()
                    .describe(channel);
            return new Teams.TeamChannel(name, full, channel.kind(), target);
        } catch (OperationException unusable) {
            return new Teams.TeamChannel(name, full, "unusable", unusable.getMessage());
        }
    }
}
