package dev.croniq.runtime.operations;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Secrets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** What a change did, for the audit log: each field that differs, with its old and new value. */
final class Diffs {
    private Diffs() {}

    private record Change(JsonNode from, JsonNode to) {}

    static Map<String, Object> of(Object before, Object after) {
        JsonNode old = Json.MAPPER.valueToTree(before);
        JsonNode current = Json.MAPPER.valueToTree(after);
        Map<String, Object> changes = new LinkedHashMap<>();
        current.forEachEntry((field, value) -> {
            if (!value.equals(old.get(field))) {
                changes.put(field, new Change(old.get(field), value));
            }
        });
        return changes;
    }

    static Map<String, Object> ofJob(Job before, Job after, Secrets secrets) {
        return of(discreet(before, secrets), discreet(after, secrets));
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
