package dev.croniq.engine.runners;

import static java.util.Objects.requireNonNull;

import dev.croniq.engine.queue.Attempts;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Lease;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Stored;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Secrets;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Masks what an attempt reports with the secrets that it was given, which a reload may have replaced since.
 *
 * <p>Secrets are never stored, so a new term knows only the current ones. That does no harm if the runner masks. For
 * one that does not, a short check value is stored while the attempt runs. If the current secrets do not match it, what
 * the attempt reports cannot be masked, and is withheld.
 */
public final class GivenSecrets {
    static final String WITHHELD = "[withheld: the job's secrets changed and the server restarted during this attempt,"
            + " and its runner does not mask them]";

    /** In hex digits: enough to notice a change, and too few to confirm a guess. */
    private static final int CHECK_LENGTH = 4;

    record Check(String check) {}

    private final Journal journal;
    private final Attempts executions;
    private final Map<Command, Secrets> byCommand = new WeakHashMap<>();
    private final Set<UUID> checked = new HashSet<>();
    private Secrets current = Secrets.NONE;

    public GivenSecrets(Journal journal, Attempts executions) {
        this.journal = journal;
        this.executions = executions;
    }

    public void use(Secrets secrets) {
        current = secrets;
        byCommand.clear();
    }

    /** Call it once the attempts of earlier terms are back. */
    public void restore(Stored stored) {
        executions.leased().forEach(run -> requireNonNull(run.lease).secrets = of(run));
        stored.each(Kind.SECRETS_CHECK, Check.class, (key, given) -> {
            UUID id = UUID.fromString(key);
            checked.add(id);
            Run run = executions.find(id);
            if (run != null && run.lease != null && !given.equals(check(run))) {
                run.lease.secrets = null;
            }
        });
    }

    /** Call it as the attempt is handed out. */
    Secrets give(Run run, boolean runnerMasks) {
        Secrets given = of(run);
        if (run.lease != null && !given.isEmpty()) {
            run.lease.secrets = given;
            if (!runnerMasks && !run.isEphemeral()) {
                checked.add(run.id());
                journal.save(Kind.SECRETS_CHECK, run.id().toString(), check(run));
            }
        }
        return given;
    }

    /** Any thread may apply it. */
    public UnaryOperator<String> mask(@Nullable Lease lease) {
        Secrets given = lease == null ? Secrets.NONE : lease.secrets;
        Secrets all = current;
        return given == null ? text -> WITHHELD : text -> all.mask(text, given);
    }

    public void sweep() {
        for (UUID id : Set.copyOf(checked)) {
            Run run = executions.find(id);
            if (run == null || run.lease == null) {
                checked.remove(id);
                journal.remove(Kind.SECRETS_CHECK, id.toString());
            }
        }
    }

    private Secrets of(Run run) {
        Command command = run.job.job().command();
        return command == null ? Secrets.NONE : byCommand.computeIfAbsent(command, current::usedBy);
    }

    private Check check(Run run) {
        String all = run.id() + "\0" + String.join("\0", of(run).texts());
        return new Check(Texts.sha256(all).substring(0, CHECK_LENGTH));
    }
}
