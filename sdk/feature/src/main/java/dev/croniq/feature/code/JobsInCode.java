package dev.croniq.feature.code;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.croniq.feature.code.Copies.Copy;
import dev.croniq.feature.reports.InCode;
import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.operations.Applications.Orders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows the live copies of each application. Only they hold the definitions, so each asks now and then what it should
 * register, and that also shows that it lives.
 */
public final class JobsInCode implements Participant {
    private static final String KIND = "application";
    private static final long ASK_EVERY_MILLIS = 5000;
    private static final int MOST_APPLICATIONS_OF_A_CLIENT = 1000;
    private static final int MOST_COPIES = 10_000;

    public static final Factory FACTORY = new Factory() {
        @Override
        public Set<String> documentKinds() {
            return Set.of(KIND);
        }

        @Override
        public Participant create(Turn turn, Saved saved) {
            return new JobsInCode(turn, saved);
        }
    };

    private final Turn turn;
    private final Map<String, Copies> applications = new HashMap<>();

    /** Counts those among the copies, so that the jobs of a quiet application are not gone through again. */
    private long changes;

    private long sweepAt;

    private JobsInCode(Turn turn, Saved saved) {
        this.turn = turn;
        sweepAt = turn.monotonic();
        saved.each(
                KIND, Copies.Stored.class, (id, stored) -> applications.put(id, new Copies(stored, turn.monotonic())));
    }

    public Orders declare(Declaration code, CodeCatalog catalog) {
        InCode self = new InCode(code.client(), nameOf(code, catalog), code.version());
        String id = idOf(self);
        long againMs = Math.min(ASK_EVERY_MILLIS, turn.lease().toMillis() / 3);
        Orders none = new Orders(self.application(), List.of(), Map.of(), List.of(), againMs);
        Copies copies = applications.getOrDefault(id, new Copies(new Copies.Stored(List.of(), List.of()), 0));
        Copy copy = copies.find(code);
        if (code.leaving()) {
            if (copy != null && copies.all().remove(copy)) {
                save(id, copies);
            }
            return none;
        }
        if (copy == null) {
            makeRoom(self, copies);
            copy = copies.join(code, turn.now(), turn.monotonic());
            save(id, copies);
        }
        if (copy.code == null) {
            copy.code = code;
            changes++;
        }
        copy.heardAt = turn.monotonic();
        if (copy.settledAt == changes + catalog.changes()) {
            return none;
        }
        Orders orders = new Review(self, code, copy, copies, catalog, turn.now())
                .carryOut(key -> keeper(key, catalog.code(key), self), againMs);
        copy.settledAt = orders.equals(none) ? changes + catalog.changes() : -1;
        return orders;
    }

    /**
     * The job's application, if a live copy declares the job and the asker is no copy of it.
     *
     * @param owner the code that the job stands in
     */
    public @Nullable InCode keeper(String key, @Nullable InCode owner, @Nullable InCode asker) {
        if (owner == null || (asker != null && asker.isSameApplication(owner))) {
            return null;
        }
        Copies copies = applications.get(idOf(owner));
        return copies != null && copies.declare(key) ? owner : null;
    }

    @Override
    public long wakeAt() {
        return applications.isEmpty() ? Long.MAX_VALUE : sweepAt;
    }

    @Override
    public void wake() {
        long lease = turn.lease().toMillis();
        sweepAt = turn.monotonic() + Math.min(ASK_EVERY_MILLIS, lease);
        applications.forEach((id, copies) -> {
            if (copies.all().removeIf(copy -> turn.monotonic() - copy.heardAt >= lease)) {
                save(id, copies);
            }
        });
    }

    private static String idOf(InCode code) {
        return code.client() + "/" + code.application();
    }

    private static String nameOf(Declaration code, CodeCatalog catalog) {
        if (code.application() != null) {
            return code.application();
        }
        return Stream.concat(code.keys().stream(), code.renamedFrom().stream())
                .map(key ->
                        catalog.code(catalog.state(key) == CodeCatalog.State.UNKNOWN ? catalog.successor(key) : key))
                .filter(Objects::nonNull)
                .filter(owner -> owner.client().equals(code.client()))
                .collect(groupingBy(InCode::application, TreeMap::new, counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .or(() -> code.keys().stream().sorted().findFirst().map(key -> Checks.name("job_keys", key)))
                .orElseThrow(
                        () -> OperationException.invalidValue("application", "is needed where there are no job_keys"));
    }

    private void makeRoom(InCode self, Copies copies) {
        if (copies.all().size() >= MOST_COPIES) {
            throw OperationException.conflict(
                    "too_many", "an application has %d live copies at most".formatted(MOST_COPIES));
        }
        if (applications.containsKey(idOf(self))) {
            return;
        }
        List<String> own = applications.keySet().stream()
                .filter(id -> id.startsWith(self.client() + "/"))
                .sorted()
                .toList();
        if (own.size() >= MOST_APPLICATIONS_OF_A_CLIENT) {
            // One with no live copy loses only the order of its versions.
            String idle = own.stream()
                    .filter(id -> requireNonNull(applications.get(id)).all().isEmpty())
                    .findFirst()
                    .orElseThrow(() -> OperationException.conflict(
                            "too_many",
                            "a client has %d live applications at most".formatted(MOST_APPLICATIONS_OF_A_CLIENT)));
            applications.remove(idle);
            turn.remove(KIND, idle);
        }
    }

    private void save(String id, Copies copies) {
        applications.put(id, copies);
        turn.save(KIND, id, copies.stored());
        changes++;
    }
}
