package dev.croniq.runner.shell;

import dev.croniq.runner.JobContext;
import dev.croniq.runner.PermanentFailure;
import dev.croniq.runner.transport.Wire;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a job runs, as the server sends it in the metadata. */
record Command(
        List<String> argv,
        @Nullable String workdir,
        @Nullable String user,
        Map<String, String> env,
        @Nullable String stdin,
        List<String> successCodes,
        @Nullable String envFile,
        @Nullable String nice,
        @Nullable String umask,
        @Nullable String memoryLimit) {

    private static final Set<String> KNOWN = Set.of(
            "kind",
            "command",
            "shell",
            "argv",
            "workdir",
            "user",
            "env",
            "stdin",
            "success_codes",
            "env_file",
            "nice",
            "umask",
            "memory_limit");

    static Command shell(String command, Map<String, String> env, String stdin) {
        return of(Map.of("kind", "shell", "command", command, "env", env, "stdin", stdin));
    }

    static Map<String, Object> fieldsOf(JobContext job) {
        String json = job.metadata().get("__runner_exec");
        if (json == null) {
            throw new PermanentFailure(
                    "the job " + job.jobKey() + " has no command: give it a runner shell or runner exec block");
        }
        try {
            return Wire.readObject(json);
        } catch (IOException e) {
            // The parser's message would quote the text, which may hold secrets.
            throw new PermanentFailure("the job's command is not valid JSON");
        }
    }

    /** One with later settings stands inside a command that fails, which is run if any of them is unknown here. */
    static Command of(Map<String, Object> fields) {
        if (fields.get("instead") instanceof Map<?, ?> real && KNOWN.containsAll(real.keySet())) {
            Map<String, Object> inner = new LinkedHashMap<>();
            real.forEach((name, value) -> inner.put(name.toString(), value));
            return of(inner);
        }
        List<String> successCodes = strings(fields.get("success_codes"));
        return new Command(
                argv(fields),
                (String) fields.get("workdir"),
                (String) fields.get("user"),
                entries(fields.get("env")),
                (String) fields.get("stdin"),
                successCodes.isEmpty() ? List.of("0") : successCodes,
                (String) fields.get("env_file"),
                (String) fields.get("nice"),
                (String) fields.get("umask"),
                (String) fields.get("memory_limit"));
    }

    private static List<String> argv(Map<String, Object> fields) {
        if ("shell".equals(fields.get("kind")) && fields.get("command") instanceof String command) {
            return List.of(fields.getOrDefault("shell", "/bin/sh").toString(), "-c", command);
        }
        List<String> argv = strings(fields.get("argv"));
        if (!"exec".equals(fields.get("kind")) || argv.isEmpty()) {
            throw new PermanentFailure("the job's command names nothing to run");
        }
        return argv;
    }

    static Map<String, String> entries(@Nullable Object map) {
        Map<String, String> entries = new LinkedHashMap<>();
        if (map instanceof Map<?, ?> given) {
            given.forEach((name, value) -> entries.put(name.toString(), value.toString()));
        }
        return entries;
    }

    static List<String> strings(@Nullable Object list) {
        return list instanceof List<?> items
                ? items.stream().map(String::valueOf).toList()
                : List.of();
    }

    boolean succeeded(int exitCode) {
        return successCodes.contains(String.valueOf(exitCode));
    }
}
