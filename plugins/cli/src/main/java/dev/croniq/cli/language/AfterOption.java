package dev.croniq.cli.language;

import dev.croniq.cli.shared.Times;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The moment from which fires are listed. */
final class AfterOption {
    @Spec(Spec.Target.MIXEE)
    CommandSpec spec;

    @Option(names = "--after", paramLabel = "TIME", description = "List fires after this date or time. Default: now.")
    @Nullable
    String text;

    /** @param zone for a time with no offset */
    Instant in(ZoneId zone) {
        if (text == null) {
            return Instant.now();
        }
        return Times.parse(text, zone, Instant.now(), true)
                .orElseThrow(() -> new ParameterException(spec.commandLine(), "--after takes " + Times.EXAMPLES));
    }
}
