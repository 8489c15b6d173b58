package dev.croniq.cli.remote;

import dev.croniq.cli.shared.Table;
import picocli.CommandLine.Command;

@Command(name = "list-runners", description = "List the runners.")
public final class ListRunnersCommand extends RemoteCommand {
    @Override
    public Integer call() {
        return show(
                get("/v1/runners"),
                new Table("No runner has connected. `croniq runner` starts one.")
                        .text("RUNNER", "runner_id")
                        .text("STATUS", "status")
                        .column("BUSY", runner -> runner.path("inflight") + "/" + runner.path("max_inflight"))
                        .time("LAST POLL", "last_poll_at")
                        .text("CAPABILITIES", "capabilities")
                        .text("TAGS", "tags"));
    }
}
