package dev.croniq.operations.flows;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.engine.Engine;
import dev.croniq.feature.Auditor;
import dev.croniq.feature.Configuration;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.LogLine;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Heartbeats;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.store.Store;
import dev.croniq.runner.common.Text;
import dev.croniq.runtime.commits.Scheduler;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

public record HeartbeatOperations(
        Scheduler scheduler, Store store, InstantSource clock, Auditor auditor, Configuration configuration)
        implements Heartbeats {
    private static final Pattern EXIT_CODE = Pattern.compile("1?\\d?\\d|2[0-4]\\d|25[0-5]");
    private static final int TOKEN_BYTES = 20;
    private static final int OUTPUT_LENGTH = 16_384;
    private static final int MOST_LINES = 1000;

    /** Whoever knows the URL can report results, so reading jobs is not enough. */
    @Override
    public Future<PingUrl> url(Caller caller, Jobs.Key request) {
        String fresh = Texts.randomHex(TOKEN_BYTES);
        return scheduler.ask(
                engine -> view(engine, request.jobKey(), engine.heartbeats().token(request.jobKey(), fresh)));
    }

    @Override
    public Future<PingUrl> rotate(Caller caller, Jobs.Key request) {
        String fresh = Texts.randomHex(TOKEN_BYTES);
        return scheduler.ask(engine -> {
            String token = engine.heartbeats().rotate(request.jobKey(), fresh);
            engine.audit(auditor.event(caller, "job.rotate_ping_url", "job", request.jobKey(), null));
            return view(engine, request.jobKey(), token);
        });
    }

    @Override
    public Future<Pinged> ping(Caller anybody, Ping request) {
        Checks.name("token", request.token());
        String signal = requireNonNullElse(request.signal(), "0");
        boolean start = signal.equals("start");
        String error = start ? null : errorOf(signal);
        List<LogLine> lines = lines(request.output());
        return scheduler
                .ask(engine -> start
                        ? engine.heartbeats().start(request.token())
                        : engine.heartbeats().finish(request.token(), error))
                .compose(id -> lines.isEmpty() || !Ids.isStored(id)
                        ? Future.succeededFuture(id)
                        : store.logs().append(id, lines).map(id))
                .map(Pinged::new);
    }

    private static @Nullable String errorOf(String signal) {
        if (signal.equals("fail")) {
            return "it reported a failure";
        }
        if (!EXIT_CODE.matcher(signal).matches()) {
            throw OperationException.invalid(
                    "invalid_value", "signal", "a ping URL may end in /start, /fail or an exit code from 0 to 255");
        }
        return signal.matches("0+") ? null : "exit " + signal;
    }

    private List<LogLine> lines(String output) {
        Instant now = clock.instant();
        return Text.clean(Texts.cut(configuration.secrets().mask(output), OUTPUT_LENGTH))
                .lines()
                .limit(MOST_LINES)
                .map(line -> new LogLine(0, now, "info", line, Map.of()))
                .toList();
    }

    private static PingUrl view(Engine engine, String jobKey, String token) {
        return new PingUrl(
                jobKey,
                "/ping/" + token,
                requireNonNull(engine.catalog().job(jobKey).job().external()).grace());
    }
}
