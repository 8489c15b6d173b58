package dev.croniq.croniqfile;

import dev.croniq.plugin.model.Secrets;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a Croniqfile says about the server. Null stands for what it leaves unset.
 *
 * @param listen {@code HOST:PORT}; an empty host means every interface
 * @param dataDir as written
 * @param executionRetention zero means for ever
 * @param logRetention zero means as long as the execution
 * @param logTotalSize a size, or {@code none}
 * @param triggerDedupWindow zero means that idempotency keys are not remembered
 * @param runnerIdentityBinding true for {@code strict}
 * @param logLevel trace, debug, info, warn, error or off
 * @param logFormat text or json
 * @param logOutput stderr or stdout
 * @param metricsListen set whenever there is a {@code metrics} block
 */
@RecordBuilder
public record Settings(
        @Nullable String listen,
        @Nullable String dataDir,
        @Nullable String db,
        @Nullable String appUrl,
        @Nullable Duration executionRetention,
        @Nullable Duration logRetention,
        @Nullable String logTotalSize,
        @Nullable Duration leaseTtl,
        @Nullable Duration triggerDedupWindow,
        @Nullable Boolean runnerIdentityBinding,
        @Nullable String logLevel,
        @Nullable String logFormat,
        @Nullable String logOutput,
        @Nullable String metricsListen,
        @Nullable String metricsPath)
        implements SettingsBuilder.With {

    public static final Settings UNSET = SettingsBuilder.builder().build();

    /** The settings as they may be shown. */
    public Settings masked() {
        return db == null ? this : withDb(Secrets.maskUrls(db));
    }
}
