package dev.croniq.crontab;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.cli.Hosts;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Routing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The settings of a job that a crontab has no place for. */
final class Losses {
    private Losses() {}

    static List<String> of(Job job) {
        Routing routing = job.routing();
        Command command = requireNonNull(job.command());
        Map<String, Boolean> settings = new LinkedHashMap<>();
        settings.put("its timeout", !job.timeout().isZero());
        settings.put("its retries", job.retry().maxAttempts() > 1);
        // The default only bridges an outage of the server, as an import's does, and cron needs no server.
        settings.put(
                "its catch-up",
                job.catchUp() == Job.CatchUp.ALL
                        || (job.catchUp() == Job.CatchUp.LATEST
                                && job.stated().contains("catch_up")
                                && job.catchUpWithin() == null));
        settings.put(
                "its limit on overlap",
                job.overlap() != Job.Overlap.ALLOW || job.maxConcurrent() > 0 || job.group() != null);
        settings.put("its rate limit", job.rateLimit() != null);
        settings.put("its metadata", !job.metadata().isEmpty());
        settings.put("its success codes", command.successCodes() != null);
        command.laterSettings().forEach(name -> settings.put("its " + name, true));
        settings.put("run_on_register", job.runOnRegister());
        settings.put(
                "input with no final line end",
                command.stdin() != null && !command.stdin().matches("(?s)|.*\n"));
        settings.put(
                "its choice of runner",
                routing.each()
                        || routing.runnerId() != null
                        || !routing.exclude().isEmpty()
                        || !routing.require().stream()
                                .allMatch(capability -> capability.startsWith(Hosts.CAPABILITY_PREFIX)));
        return settings.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .toList();
    }
}
