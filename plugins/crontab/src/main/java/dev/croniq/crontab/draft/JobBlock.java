package dev.croniq.crontab.draft;

import static dev.croniq.crontab.draft.Syntax.quoted;
import static dev.croniq.crontab.draft.Syntax.value;

import dev.croniq.plugin.Texts;
import dev.croniq.plugin.cli.Hosts;
import dev.croniq.plugin.model.LikelySecrets;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An imported job. It carries all its settings, so that the {@code defaults} of the file that imports it change nothing. */
public final class JobBlock {
    /** How late a fire may run, if its old scheduler did not make up for missed ones: enough to outlast a restart. */
    public static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private static final int LONGEST_DESCRIPTION = 500;

    private final String key;
    private final List<String> lines = new ArrayList<>();

    public JobBlock(String key, String description) {
        this.key = key;
        String shown = Texts.cut(LikelySecrets.mask(Summary.printable(description)), LONGEST_DESCRIPTION);
        addIf(!shown.isEmpty(), "description " + quoted(shown));
    }

    public String key() {
        return key;
    }

    public JobBlock add(String line) {
        lines.add(line);
        return this;
    }

    /** Zero stands for no limit. */
    public JobBlock add(String directive, Duration span) {
        return add(directive + " " + (span.isZero() ? "none" : Durations.format(span)));
    }

    public JobBlock addIf(boolean wanted, String line) {
        return wanted ? add(line) : this;
    }

    public JobBlock attempts(Duration timeout, String retry) {
        return add("timeout", timeout).add("retry " + retry).add("dead_letter { enabled false }");
    }

    /** The newest fire that was missed, for want of the server or the host, runs at most this late. */
    public JobBlock runsLate(Duration bound) {
        return add("catch_up latest").add("catch_up_within", bound).add("queue_ttl", bound);
    }

    public JobBlock on(Target target) {
        return addIf(
                target.host() != null,
                "runner { require %s }".formatted(value(Hosts.CAPABILITY_PREFIX + target.host())));
    }

    /** @param kind {@code shell} or {@code exec} */
    public JobBlock runner(String kind, List<String> settings, Map<String, String> env) {
        add("runner %s {".formatted(kind));
        lines.addAll(settings);
        if (!env.isEmpty()) {
            add("env {");
            env.forEach((name, text) -> add(value(name) + " " + value(text)));
            add("}");
        }
        return add("}");
    }

    public String text() {
        return "job %s {\n%s\n}\n".formatted(value(key), String.join("\n", lines));
    }
}
