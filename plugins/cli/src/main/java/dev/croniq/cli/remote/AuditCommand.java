package dev.croniq.cli.remote;

import dev.croniq.cli.shared.Table;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "audit", description = "List who changed what, the newest first.")
public final class AuditCommand extends ListCommand {
    @Option(
            names = "--actor",
            paramLabel = "NAME",
            description = "Only what this user or API client did. An id does too.")
    @Nullable
    String actor;

    @Option(names = "--action", paramLabel = "NAME", description = "Such as job.delete.")
    @Nullable
    String action;

    @Option(names = "--type", paramLabel = "NAME", description = "Only changes to this kind of thing, such as job.")
    @Nullable
    String type;

    @Option(names = "--target", paramLabel = "ID", description = "Only changes to this one, such as a job's key.")
    @Nullable
    String target;

    @Override
    public Integer call() {
        Map<String, String> names = Names.ofAccounts(api());
        return show(
                list(
                        "/v1/audit",
                        "actor_id",
                        Names.idAmong(names, actor),
                        "action",
                        action,
                        "target_type",
                        type,
                        "target_id",
                        Names.idAmong(names, target)),
                new Table("No changes.")
                        .time("TIME", "created_at")
                        .text("BY", "actor_type")
                        .text("ACTOR", "actor_name")
                        .text("ACTION", "action")
                        .text("TARGET", "target_name")
                        .note("CHANGE", "diff_json"));
    }
}
