package dev.croniq.croniqfile;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Scope;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks what a registration gives beside its schedule. */
public final class RegistrationEdits {
    private RegistrationEdits() {}

    public static @Nullable Map<String, String> firstState(Caller caller, Jobs.Register request, Job job) {
        if (request.state() == null) {
            return null;
        }
        // A command may read the state, as it reads the metadata.
        if (job.command() != null) {
            caller.require(Scope.ADMIN);
        }
        return Checks.small("state", request.state());
    }

    /** A registration's settings have the names of a save's, but there null would clear. */
    public static Map<String, @Nullable Object> settings(Caller caller, Jobs.Register request, ScheduleLine line) {
        Map<String, @Nullable Object> settings = new HashMap<>(request.settings());
        if (line.mode() != null) {
            settings.putIfAbsent("execution_mode", line.mode());
        }
        if (!Checks.names("capabilities", request.capabilities()).isEmpty()) {
            settings.put("routing.require", request.capabilities());
        }
        settings.values().removeIf(Objects::isNull);
        // The original's runners send their id along.
        settings.remove("runner_id");
        Optional.ofNullable(settings.remove("renamed_from")).ifPresent(old -> caller.requireJob(old.toString()));
        if (settings.containsKey("command")) {
            throw OperationException.invalidValue("command", "cannot be registered; create the job instead");
        }
        return settings;
    }
}
