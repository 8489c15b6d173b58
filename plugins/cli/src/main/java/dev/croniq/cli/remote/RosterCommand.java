package dev.croniq.cli.remote;

import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.OperationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** What {@code croniq runners} shares with the commands that have names of their own. */
public abstract class RosterCommand extends RemoteCommand {
    static final String DELETE = "Forget a runner and free its id. Attempts that it holds fail as lost.";

    final int listRunners() {
        return show(
                get("/v1/runners"),
                new Table("No runner has connected. `croniq runner` starts one.")
                        .text("RUNNER", "runner_id")
                        .column(
                                "STATUS",
                                runner -> runner.path("status").asText()
                                        + (runner.path("drained").asBoolean() ? ", drained" : ""))
                        .column("BUSY", runner -> runner.path("inflight") + "/" + runner.path("max_inflight"))
                        .time("LAST POLL", "last_poll_at")
                        .text("CAPABILITIES", "capabilities")
                        .text("TAGS", "tags"));
    }

    final int deleteRunner(String id) {
        // The API takes an unknown id as done, and a typing error would pass for success.
        if (!get("/v1/runners").findValuesAsText("runner_id").contains(id)) {
            throw OperationException.notFound("runner", id);
        }
        return show(delete("/v1/runners/%s", id), "Deleted " + id);
    }

    @Command(name = "list-runners", description = "List the runners.")
    public static final class ListAll extends RosterCommand {
        @Override
        public Integer call() {
            return listRunners();
        }
    }

    @Command(name = "delete-runner", description = DELETE)
    public static final class Delete extends RosterCommand {
        @Parameters(paramLabel = "ID")
        String id;

        @Override
        public Integer call() {
            return deleteRunner(id);
        }
    }
}
