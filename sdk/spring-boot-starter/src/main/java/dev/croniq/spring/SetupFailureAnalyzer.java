package dev.croniq.spring;

import dev.croniq.plugin.SetupException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Such a message says what to mend, and a stack trace would bury it. */
final class SetupFailureAnalyzer extends AbstractFailureAnalyzer<SetupException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, SetupException cause) {
        return new FailureAnalysis("Croniq cannot start: " + cause.getMessage(), null, cause);
    }
}
