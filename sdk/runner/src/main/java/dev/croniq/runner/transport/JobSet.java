package dev.croniq.runner.transport;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs a copy of an application has in its code.
 *
 * @param application null leaves it to the server to tell by the jobs
 * @param version a fingerprint of all that it declares
 * @param handles jobs that it handles and does not define
 */
public record JobSet(
        @Nullable String application,
        String runnerId,
        String version,
        List<String> jobKeys,
        List<String> renamedFrom,
        List<String> handles,
        boolean leaving) {

    /**
     * @param register the jobs to register now
     * @param held those not to register, each with the reason
     */
    public record Reply(
            String application, List<String> register, Map<String, String> held, List<String> retired, long againMs) {}

    public JobSet asLeaving() {
        return new JobSet(application, runnerId, version, List.of(), List.of(), List.of(), true);
    }
}
