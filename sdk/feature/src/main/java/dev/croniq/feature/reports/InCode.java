package dev.croniq.feature.reports;

import dev.croniq.plugin.OperationException;

/**
 * The code that a job stands in.
 *
 * @param client the caller that registered it; each has applications of its own
 * @param version that of the copy whose definition is in force
 */
public record InCode(String client, String application, String version) {
    public boolean isSameApplication(InCode other) {
        return client.equals(other.client) && application.equals(other.application);
    }

    public OperationException refusal(String jobKey, String advice) {
        return OperationException.conflict(
                "code_managed",
                "the job '%s' is defined in the code of the application '%s'; %s"
                        .formatted(jobKey, application, advice));
    }
}
