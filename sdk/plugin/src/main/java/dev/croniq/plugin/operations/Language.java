package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.model.JobSetting;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Croniqfile language, on text that is not trusted: nothing is imported, and no environment or file is read. */
@ProvidedBy("insights")
public interface Language {
    /** A faulty text is an answer, not a refusal. */
    @Api(
            route = "POST /v1/croniqfile/validate",
            scope = "jobs:read",
            query = true,
            local = true,
            jobs = Api.JobRule.FILTERED)
    Future<Validation> validate(Caller caller, Text request);

    @Api(
            route = "POST /v1/croniqfile/format",
            scope = "jobs:read",
            query = true,
            local = true,
            jobs = Api.JobRule.FILTERED)
    Future<Text> format(Caller caller, Text request);

    /** Reads the expression as Linux cron does, and writes a schedule line with the same fire times. */
    @Api(
            route = "POST /v1/schedules/convert",
            scope = "schedules:read",
            query = true,
            local = true,
            jobs = Api.JobRule.FILTERED)
    Future<Converted> convert(Caller caller, Convert request);

    @Api(route = "POST /v1/schedules/preview", scope = "schedules:read", query = true, jobs = Api.JobRule.OWN_CHECK)
    Future<Previewed> preview(Caller caller, PreviewQuery request);

    /** What a job can be given, for a form to be built from. */
    @Api(route = "GET /v1/job-settings", scope = "jobs:read", local = true, jobs = Api.JobRule.FILTERED)
    Future<List<SettingView>> settings(Caller caller, Operation.None request);

    /**
     * @param name as a job has it; a dot leads into an object
     * @param byDefault as people write it
     * @param forCommand the default of a job that runs a command; null if the default is the same for every job
     * @param forHttp likewise, of a job that makes an HTTP request
     * @param takesNone whether a duration may be {@code none}
     * @param fileOnly whether only a Croniqfile can set it
     */
    record SettingView(
            String name,
            JobSetting.Kind kind,
            List<String> choices,
            @Nullable String byDefault,
            @Nullable String forCommand,
            @Nullable String forHttp,
            boolean takesNone,
            boolean fileOnly,
            String label,
            String help) {}

    record Text(String text) {}

    /** @param jobs the keys that a valid text defines */
    record Validation(boolean valid, List<String> jobs, List<Remark> errors, List<Remark> warnings) {}

    /** @param line from 1; 0 if the text as a whole is at fault */
    record Remark(
            int line,
            int column,
            String message,
            String sourceLine,
            @Nullable String suggestion) {}

    record Convert(String expression) {}

    record Converted(String schedule, List<String> warnings) {}

    /** @param jobKey decides the times of {@code H} and {@code spread} */
    record PreviewQuery(
            String schedule,
            @Nullable String timezone,
            @Nullable String calendar,
            @Nullable String window,
            @Nullable String jobKey,
            @Nullable Instant after,
            @Nullable Integer count) {}

    record Previewed(String description, List<Instant> next, List<String> warnings) {}
}
