package dev.croniq.croniqfile;

import dev.croniq.plugin.language.Position;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A compiled source. The calendars, earlier jobs and channels that it names and does not define are left unchecked.
 *
 * @param places where each block stands, by its head, such as {@code job a:b} or {@code rule late}
 * @param plain by the name of their placeholder, the values of settings that are no secret
 * @param secret likewise, those of commands and channels
 * @param incomplete the heads of the jobs and channels that hold a stand-in
 */
public record SourceFile(
        Croniqfile file,
        Map<String, Position> places,
        Map<String, String> plain,
        Map<String, String> secret,
        Set<String> incomplete) {

    public SourceFile withJobs(List<Job> jobs) {
        Definitions all = file.definitions();
        Croniqfile edited = new Croniqfile(
                new Definitions(jobs, all.schedules(), all.calendars(), all.groups(), all.alertRules()),
                file.settings(),
                file.secrets(),
                file.blocks(),
                file.channels(),
                file.warnings(),
                file.sources());
        return new SourceFile(edited, places, plain, secret, incomplete);
    }

    @Override
    public String toString() {
        return file.toString();
    }
}
