package dev.croniq.feature;

import dev.croniq.feature.reports.MaskedCommands;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Secrets;
import java.util.Map;
import java.util.Objects;

/** What a change did to a job, as the audit log may keep it. */
public final class JobDiff {
    private JobDiff() {}

    public static Map<String, Object> between(Job before, Job after, Secrets secrets) {
        MaskedCommands masks = new MaskedCommands(secrets);
        Job from = masks.concealed(before);
        Job to = masks.concealed(after);
        Map<String, Object> diff = Diff.between(from, to.withStated(from.stated()));
        if (!Objects.equals(before.command(), after.command())) {
            // A change to a hidden value is still a change.
            diff.putIfAbsent(
                    "command",
                    Map.of(
                            "from",
                            Json.MAPPER.valueToTree(from.command()),
                            "to",
                            Json.MAPPER.valueToTree(to.command())));
        }
        return diff;
    }
}
