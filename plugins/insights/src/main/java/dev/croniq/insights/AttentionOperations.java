package dev.croniq.insights;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.croniq.feature.Host;
import dev.croniq.insights.Concern.Found;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.operations.Attention;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Operation;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

record AttentionOperations(Host host) implements Attention {
    private static final int USUAL_CASES = 10;
    private static final int MOST_CASES = 1000;

    @Override
    public Future<List<Finding>> list(Caller caller, Query request) {
        int limit = Checks.within("limit", request.limit(), USUAL_CASES, 0, MOST_CASES);
        ServerChecks server = new ServerChecks(host, caller);
        Future<List<Found>> asked = server.ask();
        Future<List<Jobs.Retired>> retired = server.retired();
        return JobChecks.now(host, caller)
                .compose(checks -> retired.compose(known -> asked)
                        .compose(answers -> host.withJobs(caller, jobs -> {
                            List<Found> found = new ArrayList<>(answers);
                            found.addAll(server.of(checks.sight, jobs));
                            found.addAll(ServerChecks.ofRetired(retired.result(), jobs.size()));
                            jobs.forEach(job -> found.addAll(checks.of(job)));
                            return findings(found, limit);
                        })));
    }

    @Override
    public Future<List<Finding>> diagnostics(Caller caller, Operation.None request) {
        return list(caller, new Query(null));
    }

    @Override
    public Future<List<LastResult>> lastResults(Caller caller, Operation.None request) {
        return JobChecks.now(host, caller)
                .compose(checks -> host.withJobs(
                        caller,
                        jobs -> jobs.stream()
                                .flatMap(job -> checks.lastResult(job).stream())
                                .toList()));
    }

    private static List<Finding> findings(List<Found> found, int limit) {
        return found.stream()
                .collect(groupingBy(Found::concern, TreeMap::new, mapping(Found::what, toList())))
                .entrySet()
                .stream()
                .map(cases -> cases.getKey().finding(cases.getValue(), limit))
                .toList();
    }
}
