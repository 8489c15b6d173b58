package dev.croniq.accounts;

import dev.croniq.feature.Host;
import dev.croniq.feature.Issuers;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs it once when a provider's group leads to no team, be it after a start, a reload or a team's deletion. */
final class GroupWatch {
    private static final Logger LOG = LoggerFactory.getLogger(GroupWatch.class);

    private final Host host;

    private List<String> told = List.of();

    GroupWatch(Host host) {
        this.host = host;
    }

    void look() {
        List<String> unknown = Issuers.unknownTeams(
                host.configuration().current().blocks(),
                host.configuration().owners().names());
        unknown.stream()
                .filter(problem -> !told.contains(problem))
                .forEach(problem -> LOG.warn("In the oidc block, {}; mend the name, or create the team", problem));
        told = unknown;
    }
}
