package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.OperationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "runners", description = "List the runners, or drain, resume or delete one.")
public final class RunnersCommand extends RosterCommand {
    @Override
    public Integer call() {
        return listRunners();
    }

    @Command(name = "drain", description = "Give a runner no more work, until it is resumed. What it runs goes on.")
    int drain(
            @Parameters(paramLabel = "ID") String id,
            @Option(names = "--wait", description = "Return only when it runs nothing.") boolean wait)
            throws InterruptedException {
        JsonNode runner = act("/v1/runners/%s/drain", id);
        while (wait
                && runner.path("inflight").asInt() > 0
                && runner.path("drained").asBoolean()) {
            Thread.sleep(500);
            runner = get("/v1/runners/%s", id);
        }
        if (!runner.path("drained").asBoolean()) {
            throw OperationException.conflict("resumed", "somebody has resumed " + id + " meanwhile");
        }
        return show(
                runner,
                Table.fill(
                        "Drained {runner_id}, with {inflight} still running. To end it: croniq runners resume {runner_id}",
                        runner));
    }

    @Command(name = "resume", description = "Let a drained runner take work again.")
    int resume(@Parameters(paramLabel = "ID") String id) {
        JsonNode runner = act("/v1/runners/%s/resume", id);
        return show(runner, Table.fill("Resumed {runner_id}, which is {status}", runner));
    }

    @Command(name = "delete", description = DELETE)
    int forget(@Parameters(paramLabel = "ID") String id) {
        return deleteRunner(id);
    }
}
