package dev.croniq.runtime.operations;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.runtime.Diff;
import java.util.Map;
import java.util.TreeMap;

/** What a change did to a job, as the audit log may keep it. */
final class JobDiff {
    private JobDiff() {}

    static Map<String, Object> between(Job before, Job after, Secrets secrets) {
        return Diff.between(discreet(before, secrets), discreet(after, secrets));
    }

    /** A command's environment and input are where people put passwords. */
    private static Job discreet(Job job, Secrets secrets) {
        Command command = job.command();
        if (command == null) {
            return job;
        }
        Map<String, String> env = new TreeMap<>(requireNonNullElse(command.env(), Map.of()));
        env.replaceAll((name, value) -> Secrets.MASK);
        return job.withCommand(
                secrets.mask(command).withEnv(env).withStdin(command.stdin() == null ? null : Secrets.MASK));
    }
}
