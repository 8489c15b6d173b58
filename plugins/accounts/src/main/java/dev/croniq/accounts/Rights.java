package dev.croniq.accounts;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.runner.common.Glob;
import java.util.List;
import java.util.function.BiPredicate;

/** Keeps a caller from gaining rights by making, changing or acting as someone else. */
final class Rights {
    private Rights() {}

    /** Refuses unless the caller may do everything that the other may. */
    static void requireAllOf(Caller other, Caller caller) {
        other.scopes().forEach(caller::require);
        if (!within(other.jobKeys(), caller.jobKeys(), Rights::covers)) {
            throw OperationException.forbidden("%s is limited to the jobs %s, and %s is not"
                    .formatted(caller.name(), String.join(", ", caller.jobKeys()), other.name()));
        }
        if (!within(other.capabilities(), caller.capabilities(), String::equals)) {
            throw OperationException.forbidden("%s is limited to the capabilities %s, and %s is not"
                    .formatted(caller.name(), String.join(", ", caller.capabilities()), other.name()));
        }
        if (!within(other.runnerIds(), caller.runnerIds(), Rights::covers)) {
            throw OperationException.forbidden("%s is limited to the runner ids %s, and %s is not"
                    .formatted(caller.name(), String.join(", ", caller.runnerIds()), other.name()));
        }
        // A runner id is a right as well as a limit: it brings the jobs that are pinned to it.
        if (caller.isLimited()
                && caller.runnerIds().isEmpty()
                && !other.runnerIds().isEmpty()) {
            throw OperationException.forbidden(
                    "%s is limited and has no runner ids, but %s has some".formatted(caller.name(), other.name()));
        }
    }

    /** An empty list is no limit. */
    private static boolean within(List<String> inner, List<String> outer, BiPredicate<String, String> covers) {
        return outer.isEmpty()
                || (!inner.isEmpty()
                        && inner.stream().allMatch(item -> outer.stream().anyMatch(own -> covers.test(own, item))));
    }

    /** Reads the inner glob as plain text, which is right unless a {@code ?} could take the place of its {@code *}. */
    private static boolean covers(String outer, String inner) {
        return outer.equals(inner) || (Glob.matches(outer, inner) && !(outer.contains("?") && inner.contains("*")));
    }
}
