package dev.croniq.feature;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.croniqfile.Settings;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.JobViews;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Plan;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Server;
import dev.croniq.runner.common.Sizes;
import io.vertx.core.Future;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The Croniqfile in force, and the settings that the server started with. Any thread may read it. */
public final class Configuration {
    private static final Duration DEFAULT_RETENTION = Duration.ofDays(90);

    /** A reload that was refused. It shows until one succeeds. */
    public record FailedReload(Instant at, String message) {
        public Server.FailedReload shownTo(Caller caller) {
            return new Server.FailedReload(
                    at, caller.has(Scope.ADMIN) && caller.jobKeys().isEmpty() ? message : null);
        }
    }

    /** Hears how each reload ended. */
    public enum ReloadResult {
        SUCCESS,
        VALIDATION_ERROR,
        APPLY_ERROR
    }

    private final CroniqfileLoader loader;
    private final @Nullable Path path;
    private final Settings startedWith;
    private final List<Consumer<ReloadResult>> listeners = new CopyOnWriteArrayList<>();
    private volatile Duration usualRetention = DEFAULT_RETENTION;
    private volatile String usualLogTotal = "4GiB";
    private volatile Croniqfile file;
    private volatile Croniqfile current;
    private volatile UnaryOperator<Croniqfile> extension = alone -> alone;
    private volatile Map<String, String> channelsAway = Map.of();
    private volatile Owners owners = Owners.NONE;
    private volatile Croniqfile own;
    private volatile @Nullable BiFunction<Croniqfile, AuditEvent, Future<Void>> sharing;
    private volatile @Nullable FailedReload failedReload;
    private volatile @Nullable String lack;
    private volatile BiFunction<Croniqfile, Reload.Request, Future<Optional<Plan>>> planner =
            (next, request) -> Future.succeededFuture(Optional.empty());

    /** @param path null for a server with no Croniqfile */
    public Configuration(CroniqfileLoader loader, @Nullable Path path) {
        this.loader = loader;
        this.path = path;
        this.file = read();
        this.current = file;
        this.own = current;
        this.startedWith = current.settings();
    }

    /** With what plugins have added to it. */
    public Croniqfile current() {
        return current;
    }

    /** The one in force, without what plugins have added. */
    public Croniqfile file() {
        return file;
    }

    /**
     * For a participant that adds definitions, so that their secrets are masked and their channels are found.
     *
     * @param channelsAway by name, why each of its channels that is left out cannot be used here
     */
    public synchronized void extend(UnaryOperator<Croniqfile> extension, Map<String, String> channelsAway) {
        this.extension = extension;
        this.channelsAway = channelsAway;
        current = extension.apply(file);
    }

    public Owners owners() {
        return owners;
    }

    /** The job with its secrets masked, and its owner. */
    public Jobs.JobView view(JobReport job, Caller caller) {
        return JobViews.of(job, caller, secrets(), owners.of(job.job().key()).orElse(null));
    }

    public void owners(Owners latest) {
        owners = latest;
    }

    public Map<String, String> channelsAway() {
        return channelsAway;
    }

    /** This node's file as it was last loaded. In a cluster, another node's may be in force. */
    public Croniqfile own() {
        return sharing == null ? file : own;
    }

    public void own(Croniqfile file) {
        own = file;
    }

    /** From now on a reload goes through this, which stores the file for all nodes and puts it in force. */
    public void shareThrough(BiFunction<Croniqfile, AuditEvent, Future<Void>> cluster) {
        sharing = cluster;
    }

    public Optional<BiFunction<Croniqfile, AuditEvent, Future<Void>>> sharing() {
        return Optional.ofNullable(sharing);
    }

    /** From now on a reload first asks this, which may refuse the file. */
    public void planWith(BiFunction<Croniqfile, Reload.Request, Future<Optional<Plan>>> plugin) {
        planner = plugin;
    }

    public Future<Optional<Plan>> plan(Croniqfile next, Reload.Request request) {
        return planner.apply(next, request);
    }

    /** Which secrets this standby would lack as the leader. */
    public Optional<String> lack() {
        return Optional.ofNullable(lack);
    }

    public void lack(@Nullable String secrets) {
        lack = secrets;
    }

    public Optional<Path> path() {
        return Optional.ofNullable(path);
    }

    public CroniqfileLoader loader() {
        return loader;
    }

    /** A reload does not change these. */
    public Settings settings() {
        return startedWith;
    }

    /** What must be masked in anything that is stored or shown. */
    public Secrets secrets() {
        return current.secrets();
    }

    /** How long history is kept; zero means for ever. */
    public Duration retention() {
        return requireNonNullElse(startedWith.executionRetention(), usualRetention);
    }

    /** How long a log is kept; zero means as long as its execution. */
    public Duration logRetention() {
        return requireNonNullElse(startedWith.logRetention(), Duration.ZERO);
    }

    /** How large all logs may be together; zero is no limit. */
    public long logTotalBytes() {
        String size = requireNonNullElse(startedWith.logTotalSize(), usualLogTotal);
        return size.equals("none") ? 0 : Sizes.parse(size);
    }

    /** For where the Croniqfile does not say. */
    public void retainByDefault(Duration retention, String logTotalSize) {
        usualLogTotal = logTotalSize;
        usualRetention = retention;
    }

    public Optional<FailedReload> failedReload() {
        return Optional.ofNullable(failedReload);
    }

    public void onReload(Consumer<ReloadResult> listener) {
        listeners.add(listener);
    }

    /** Compiles the file as it is on disk now. Blocks. */
    public Croniqfile read() {
        return path == null ? loader.loadNothing() : loader.load(path);
    }

    /** Call it once the file's commit is on disk, and before the next term can begin. */
    public synchronized void adopt(Croniqfile file) {
        this.file = file;
        current = extension.apply(file);
    }

    public void reloadEnded(ReloadResult result, @Nullable FailedReload failure) {
        failedReload = failure;
        listeners.forEach(listener -> listener.accept(result));
    }
}
