package dev.croniq.sources;

import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Plan;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** What a plan must not show. Whoever writes a pull request could put any placeholder in any place. */
final class Hidden {
    private final Secrets secrets;
    private final Set<String> plain;
    private final Secrets plainInText;

    /** @param plain the values of the placeholders that stand outside commands and channels */
    Hidden(Secrets secrets, Collection<String> plain) {
        this.secrets = secrets;
        this.plain = Set.copyOf(plain);
        this.plainInText = Secrets.of(plain);
    }

    Secrets secrets() {
        return secrets;
    }

    /** A placeholder stands for a whole value, so a text that merely holds the same word is left alone. */
    String whole(String value) {
        return plain.contains(value) ? Secrets.MASK : value;
    }

    /** Their fields are masked as they are compared. */
    List<Plan.Change> in(List<Plan.Change> changes) {
        return changes.stream()
                .map(change -> new Plan.Change(
                        change.subject(),
                        whole(change.name()),
                        change.action(),
                        change.renamedFrom() == null ? null : whole(change.renamedFrom()),
                        change.fields(),
                        change.nextFires(),
                        change.effects().stream()
                                .map(effect -> new Plan.Effect(effect.kind(), plainInText.mask(effect.text())))
                                .toList()))
                .toList();
    }

    Plan.Unserved in(Plan.Unserved jobs) {
        return new Plan.Unserved(
                plainInText.mask(jobs.reason()),
                jobs.jobKeys().stream().map(this::whole).toList());
    }
}
