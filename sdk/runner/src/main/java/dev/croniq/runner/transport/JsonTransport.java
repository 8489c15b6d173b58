package dev.croniq.runner.transport;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The protocol's calls as JSON, for a subclass to carry. */
abstract class JsonTransport implements Transport {
    static final int CONNECT_TIMEOUT_MS = 3_000;

    /** How long an answer may take, beyond the time that the call allows the server to wait. */
    private static final int ANSWER_TIMEOUT_MS = 15_000;

    /** With another address to turn to, polls are kept short, so that a frozen server is left within seconds. */
    private static final int CLUSTER_WAIT_MS = 3_000;

    private static final int CLUSTER_ANSWER_TIMEOUT_MS = 5_000;

    /** How a call is made over HTTP. */
    enum Method {
        GET,
        POST,
        /** A POST that does harm if it arrives twice. */
        POST_ONCE,
        /** It too does harm if it arrives twice, since a task that has begun would be run again. */
        PUT,
        DELETE
    }

    /**
     * @param body what HTTP sends
     * @param message what the bridge sends, which also holds what HTTP puts in the path
     */
    record Call<T>(
            Method method,
            String path,
            Wire.Writer body,
            String address,
            Wire.Writer message,
            int timeoutMs,
            Wire.Reader<T> reader) {

        static <T> Call<T> of(
                Method method, String path, String address, Wire.Writer body, long waitMs, Wire.Reader<T> reader) {
            return new Call<>(method, path, body, address, body, (int) waitMs + ANSWER_TIMEOUT_MS, reader);
        }
    }

    final Servers servers;

    JsonTransport(Servers servers) {
        this.servers = servers;
    }

    abstract <T> CompletableFuture<T> send(Call<T> call);

    @Override
    public CompletableFuture<Poll.Reply> poll(Poll poll) {
        boolean cluster = servers.size() > 1;
        Poll sent = cluster ? poll.waitingAtMost(CLUSTER_WAIT_MS) : poll;
        int timeoutMs = (int) sent.waitMs() + (cluster ? CLUSTER_ANSWER_TIMEOUT_MS : ANSWER_TIMEOUT_MS);
        Wire.Writer body = Requests.poll(sent);
        return send(new Call<>(Method.POST, "/v1/work/poll", body, "croniq.work.poll", body, timeoutMs, Replies::poll));
    }

    @Override
    public CompletableFuture<?> events(String executionId, List<LogEvent> events) {
        return send(new Call<>(
                Method.POST,
                "/v1/work/" + segment(executionId) + "/events",
                Requests.events(events),
                "croniq.work.events",
                Requests.events(executionId, events),
                ANSWER_TIMEOUT_MS,
                Wire::object));
    }

    @Override
    public CompletableFuture<JobSet.Reply> declare(JobSet declaration) {
        return send(Call.of(
                Method.POST,
                "/v1/jobs/declare",
                "croniq.jobs.declare",
                Requests.declaration(declaration),
                0,
                Replies::orders));
    }

    @Override
    public CompletableFuture<List<String>> register(Registration registration) {
        return send(Call.of(
                Method.POST,
                "/v1/jobs/register",
                "croniq.jobs.register",
                Requests.registration(registration),
                0,
                Replies::warnings));
    }

    @Override
    public CompletableFuture<List<Triggered>> trigger(List<Map<String, Object>> triggers) {
        return send(Call.of(
                Method.POST_ONCE,
                "/v1/trigger/batch",
                "croniq.trigger.batch",
                Requests.triggers(triggers),
                0,
                Replies::triggered));
    }

    @Override
    public CompletableFuture<ExecutionStatus> execution(String executionId, long waitMs) {
        return send(Call.of(
                Method.GET,
                "/v1/executions/" + segment(executionId) + "?wait_ms=" + waitMs,
                "croniq.executions.get",
                Requests.execution(executionId, waitMs),
                waitMs,
                Replies::execution));
    }

    @Override
    public CompletableFuture<?> cancel(String executionId) {
        return send(Call.of(
                Method.POST,
                "/v1/executions/" + segment(executionId) + "/cancel",
                "croniq.executions.cancel",
                Requests.execution(executionId, 0),
                0,
                Wire::object));
    }

    @Override
    public CompletableFuture<StoredTask> putTask(String jobKey, String id, Map<String, Object> fields) {
        return onTask(Method.PUT, "update", jobKey, id, fields);
    }

    @Override
    public CompletableFuture<StoredTask> task(String jobKey, String id) {
        return onTask(Method.GET, "get", jobKey, id, Map.of());
    }

    @Override
    public CompletableFuture<StoredTask> cancelTask(String jobKey, String id) {
        return onTask(Method.DELETE, "delete", jobKey, id, Map.of());
    }

    private CompletableFuture<StoredTask> onTask(
            Method method, String verb, String jobKey, String id, Map<String, Object> fields) {
        return send(Call.of(
                method,
                "/v1/jobs/" + segment(jobKey) + "/tasks/" + segment(id),
                "croniq.jobs.tasks." + verb,
                Requests.task(jobKey, id, fields),
                0,
                Replies::task));
    }

    private static String segment(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
