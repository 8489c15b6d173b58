package dev.croniq.runner.shell;

import dev.croniq.runner.JobContext;
import dev.croniq.runner.JobFailure;
import dev.croniq.runner.PermanentFailure;
import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Makes the request of a {@code runner http} job. A runner that never has one never pays for the client. */
final class HttpCall {
    private static final int LOGGED_BYTES = 4096;

    /** It follows no redirect, which could carry the job's headers to another host. */
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private HttpCall() {}

    static void make(Map<String, Object> fields, JobContext job) {
        HttpRequest request = request(fields, job);
        var head = new ByteArrayOutputStream();
        // The whole body is read, since hanging up could stop the work that the call has started.
        CompletableFuture<HttpResponse<Void>> call = CLIENT.sendAsync(
                request,
                BodyHandlers.ofByteArrayConsumer(part -> part.ifPresent(
                        bytes -> head.write(bytes, 0, Math.min(bytes.length, LOGGED_BYTES - head.size())))));
        job.onCancel(() -> call.cancel(true));
        int status;
        try {
            status = call.get().statusCode();
        } catch (InterruptedException | CancellationException stopped) {
            call.cancel(true);
            throw new JobFailure("the request was stopped");
        } catch (ExecutionException e) {
            throw new JobFailure("no answer from %s: %s".formatted(request.uri().getHost(), describe(e.getCause())));
        }
        job.log("HTTP " + status);
        text(head).lines().forEach(job::log);
        List<String> expected = Command.strings(fields.get("expect_status"));
        if (expected.isEmpty() ? status / 100 != 2 : !expected.contains(String.valueOf(status))) {
            throw new JobFailure("HTTP %d, not %s%s"
                    .formatted(
                            status,
                            expected.isEmpty() ? "2xx" : String.join(" or ", expected),
                            status / 100 == 3 ? "; redirects are not followed" : ""));
        }
    }

    private static HttpRequest request(Map<String, Object> fields, JobContext job) {
        String body = (String) fields.get("body");
        try {
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(String.valueOf(fields.get("url"))))
                    .method(
                            fields.getOrDefault("method", body == null ? "GET" : "POST")
                                    .toString(),
                            body == null ? BodyPublishers.noBody() : BodyPublishers.ofString(body))
                    .header("User-Agent", "croniq")
                    .header("Croniq-Execution-Id", job.executionId())
                    .header("Croniq-Attempt", String.valueOf(job.attempt()))
                    .header("Croniq-Scheduled-For", job.scheduledFor().toString());
            Command.entries(fields.get("headers")).forEach(request::setHeader);
            return request.build();
        } catch (IllegalArgumentException e) {
            // Its message would quote the text, which may hold secrets.
            throw new PermanentFailure("the job's URL, method or headers are not valid");
        }
    }

    /** A body that was cut loses its last word too, since the server could not mask half a secret. */
    private static String text(ByteArrayOutputStream head) {
        String text = head.toString(StandardCharsets.UTF_8);
        if (head.size() < LOGGED_BYTES) {
            return text;
        }
        int end = " \n\",<>".chars().map(text::lastIndexOf).max().orElseThrow();
        return text.substring(0, end + 1) + "…";
    }

    /** The client's failures to connect come with no message. */
    private static String describe(@Nullable Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnresolvedAddressException) {
                return "unknown host";
            }
            if (cause.getMessage() != null) {
                return cause.getMessage();
            }
        }
        return failure instanceof ConnectException ? "cannot connect" : String.valueOf(failure);
    }
}
