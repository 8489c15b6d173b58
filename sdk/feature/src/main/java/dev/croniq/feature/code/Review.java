package dev.croniq.feature.code;

import dev.croniq.feature.code.CodeCatalog.State;
import dev.croniq.feature.code.Copies.Copy;
import dev.croniq.feature.reports.InCode;
import dev.croniq.plugin.operations.Applications.Orders;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compares one copy's code with the scheduler's jobs. Of the live copies that declare a job, the newest version defines it. */
final class Review {
    /** An older copy that stays this long is no accident, and its jobs are wanted. */
    private static final Duration BRIEF_START = Duration.ofMinutes(5);

    private final InCode self;
    private final Declaration code;
    private final Copies copies;
    private final CodeCatalog catalog;
    private final List<Copy> newer;
    private final boolean briefStartOfOldCopy;

    Review(InCode self, Declaration code, Copy copy, Copies copies, CodeCatalog catalog, Instant now) {
        this.self = self;
        this.code = code;
        this.copies = copies;
        this.catalog = catalog;
        newer = copies.newerThan(copy);
        // A copy with none of the same jobs is more likely another role of the program than its next release.
        briefStartOfOldCopy = now.isBefore(copy.start.since().plus(BRIEF_START))
                && newer.stream().anyMatch(other -> other.code == null || sharesAJobWith(other.code));
    }

    /** @param keeper gives the other application that has a job and a live copy which declares it */
    Orders carryOut(Function<String, @Nullable InCode> keeper, long againMs) {
        List<String> register = new ArrayList<>();
        Map<String, String> held = new LinkedHashMap<>();
        for (String key : code.keys()) {
            if (catalog.state(key) == State.FOREIGN) {
                continue;
            }
            String reason = whyHeld(key, keeper.apply(key));
            if (reason != null) {
                held.put(key, reason);
            } else if (catalog.state(key) != State.LIVE || !self.equals(catalog.code(key))) {
                undoRename(key);
                register.add(key);
            }
        }
        return new Orders(self.application(), register, held, retireUndeclared(!register.isEmpty()), againMs);
    }

    private @Nullable String whyHeld(String key, @Nullable InCode keeper) {
        if (keeper != null) {
            return "the application '%s' declares it too".formatted(keeper.application());
        }
        if (isInNewerCopy(key)) {
            return "a newer copy of the application defines it";
        }
        String successor = renamedTo(key);
        if (successor != null
                && (code.renamedFrom().contains(successor) ? isInNewerCopy(successor) : copies.mayDeclare(successor))) {
            return "another copy of the application has renamed it to '%s'".formatted(successor);
        }
        return briefStartOfOldCopy && catalog.state(key) != State.LIVE
                ? "a newer copy of the application has dropped it; it returns if that one stops, or this one stays for five minutes"
                : null;
    }

    /** After a rollback. Code that says where its job comes from does the renaming itself. */
    private void undoRename(String key) {
        String successor = renamedTo(key);
        if (successor != null && !code.renamedFrom().contains(successor)) {
            catalog.rename(successor, key);
        }
    }

    /** The job of this application that once had the key, unless this copy has both. */
    private @Nullable String renamedTo(String key) {
        if (catalog.state(key) != State.UNKNOWN) {
            return null;
        }
        String successor = catalog.successor(key);
        InCode owner = catalog.code(successor);
        return owner != null && owner.isSameApplication(self) && !code.keys().contains(successor) ? successor : null;
    }

    private List<String> retireUndeclared(boolean aboutToRegister) {
        List<String> retired = new ArrayList<>();
        for (String key : catalog.keysOf(self)) {
            if (code.keys().contains(key)
                    || copies.mayDeclare(key)
                    || (aboutToRegister && code.renamedFrom().contains(key))) {
                continue;
            }
            if (copies.handle(key)) {
                catalog.release(key);
            } else {
                catalog.retire(key);
                retired.add(key);
            }
        }
        Collections.sort(retired);
        return retired;
    }

    private boolean sharesAJobWith(Declaration other) {
        return !Collections.disjoint(code.keys(), other.keys())
                || !Collections.disjoint(code.keys(), other.renamedFrom());
    }

    private boolean isInNewerCopy(String key) {
        return newer.stream().anyMatch(other -> other.mayDeclare(key));
    }
}
