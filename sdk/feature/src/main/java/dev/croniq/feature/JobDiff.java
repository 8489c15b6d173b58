package dev.croniq.feature;

import dev.croniq.croniqfile.CroniqfileWriter;
import dev.croniq.feature.reports.Defined;
import dev.croniq.feature.reports.MaskedCommands;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.JobSources;
import dev.croniq.plugin.store.Revision;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a change did to a job, as the audit log and the job's revisions may keep it. */
public final class JobDiff {
    private JobDiff() {}

    /** With the masks left in, since a placeholder for a whole command would hide a change to the rest of it. */
    public static Revision.Written written(
            Defined<Job> defined, List<ScheduleDefinition> schedules, long command, Secrets secrets) {
        Job job = defined.value();
        Job shown = new MaskedCommands(secrets).concealed(job).withMetadata(secrets.maskValues(job.metadata()));
        return new Revision.Written(
                CroniqfileWriter.write(new Definitions(List.of(shown), schedules, List.of(), Map.of(), List.of())),
                command,
                defined.inFile() ? Objects.requireNonNullElse(job.source(), JobSources.SERVER) : null);
    }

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
