package dev.croniq.sources;

import dev.croniq.croniqfile.SourceValues;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Grant;
import dev.croniq.plugin.operations.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The server's variables and files, as far as one caller may read them. A refusal does not tell whether one exists. */
final class GrantedValues implements SourceValues {
    private static final Grant EVERYTHING =
            new Grant(List.of("*"), List.of(), List.of("*"), List.of("/*"), List.of("*"));

    private final Caller caller;
    private final SourceValues own;
    private final Map<String, Optional<String>> read = new HashMap<>();

    GrantedValues(Caller caller, SourceValues own) {
        this.caller = caller;
        this.own = own;
    }

    /** An admin of all jobs could grant itself anything. */
    static List<Grant> grantsOf(Caller caller) {
        return caller.has(Scope.ADMIN) && caller.jobKeys().isEmpty()
                ? List.of(EVERYTHING)
                : caller.grants().stream().map(Grant.For::grant).toList();
    }

    @Override
    public Optional<String> read(String name) {
        return read.computeIfAbsent(name, first -> {
            requireGranted(name);
            return own.read(name);
        });
    }

    /** All that was read, which no message may repeat. */
    Secrets seen() {
        return Secrets.of(read.values().stream().flatMap(Optional::stream).toList());
    }

    private void requireGranted(String name) {
        String rest = name.substring(name.indexOf('.') + 1);
        boolean isFile = name.startsWith("file.");
        if (isFile && !EVERYTHING.hasFile(rest)) {
            throw new IllegalArgumentException(
                    "a source reads {%s} on the server, so write an absolute path, with no '..'".formatted(name));
        }
        boolean granted =
                grantsOf(caller).stream().anyMatch(grant -> isFile ? grant.hasFile(rest) : grant.hasVariable(rest));
        if (!granted) {
            throw new IllegalArgumentException(
                    "%s is not granted {%s}; an admin can add it with `croniq api-clients update --grant-%s`"
                            .formatted(caller.name(), name, isFile ? "files" : "env"));
        }
    }
}
