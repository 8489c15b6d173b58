package dev.croniq.cluster;

import com.fasterxml.jackson.databind.JavaType;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.httpproxy.Body;
import io.vertx.httpproxy.HttpProxy;
import io.vertx.httpproxy.ProxyContext;
import io.vertx.httpproxy.ProxyInterceptor;
import io.vertx.httpproxy.ProxyResponse;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The connections to one leader, for one term. Closing them ends whatever still waits on a leader that froze. */
final class Link {
    /** Each parked poll and each stream holds a connection. */
    private static final int MOST_CONNECTIONS = 10_000;

    private static final int CONNECT_MILLIS = 2_000;
    private static final long LONGEST_CALL_MILLIS = 120_000;

    /** For the last answers of a leader that has resigned. */
    private static final long CLOSING_MILLIS = 300;

    private final URI url;
    private final PeerSecrets secrets;
    private final HttpClient client;
    private final HttpProxy proxy;

    Link(Vertx vertx, Report leader, PeerSecrets secrets) {
        this.url = URI.create(leader.url());
        this.secrets = secrets;
        HttpClientOptions options = new HttpClientOptions()
                .setConnectTimeout(CONNECT_MILLIS)
                .setSsl(url.getScheme().equals("https"));
        options.setDefaultHost(url.getHost()).setDefaultPort(url.getPort());
        if (leader.certificate() != null) {
            // That very certificate, from the store, says more than a name would, and need not be issued for this
            // address.
            options.setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(leader.certificate())))
                    .setVerifyHost(false);
        }
        client = vertx.createHttpClient(options, new PoolOptions().setHttp1MaxSize(MOST_CONNECTIONS));
        proxy = HttpProxy.reverseProxy(client)
                .origin(context -> open(new RequestOptions()))
                .addInterceptor(new Passing(), true);
    }

    void forward(HttpServerRequest request) {
        proxy.handle(request);
    }

    /** Calls an operation on the leader. */
    <R> Future<R> call(String name, PeerCalls.Call call, JavaType answer, Future<?> abandoned) {
        RequestOptions options = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setURI(PeerCalls.PATH + name)
                .putHeader(PeerSecrets.HEADER, secrets.calling())
                .setIdleTimeout(LONGEST_CALL_MILLIS);
        return open(options)
                .compose(request -> {
                    abandoned.onComplete(gone -> request.reset());
                    return request.send(Json.write(call))
                            .compose(response -> response.body().map(body -> new Reply(response.statusCode(), body)));
                })
                .recover(failure -> Future.failedFuture(unreachable(failure)))
                .compose(reply -> reply.as(answer));
    }

    void close() {
        client.shutdown(CLOSING_MILLIS, TimeUnit.MILLISECONDS);
    }

    private Future<HttpClientRequest> open(RequestOptions options) {
        // A client that is closing throws.
        return Future.succeededFuture()
                .compose(start -> client.request(options))
                // The response's future reports it; without a handler it is logged too.
                .map(request -> request.exceptionHandler(reportedElsewhere -> {}));
    }

    private OperationException unreachable(Throwable failure) {
        return OperationException.unavailable(
                "the leader at %s does not answer (%s); the request may or may not have taken effect"
                        .formatted(url, failure.getMessage()));
    }

    private record Reply(int status, Buffer body) {
        <R> Future<R> as(JavaType type) {
            try {
                if (status == 200) {
                    return Future.succeededFuture(Json.MAPPER.readValue(body.getBytes(), type));
                }
                Map<String, Object> error =
                        Json.MAPPER.readerForMapOf(Object.class).readValue(body.getBytes());
                return Future.failedFuture(new OperationException(
                        status, String.valueOf(error.remove("error")), String.valueOf(error.remove("message")), error));
            } catch (IOException e) {
                return Future.failedFuture(
                        status == 200
                                ? e
                                : OperationException.unavailable(
                                        "the leader's address answers with the status " + status));
            }
        }
    }

    private final class Passing implements ProxyInterceptor {
        @Override
        public Future<ProxyResponse> handleProxyRequest(ProxyContext context) {
            context.request().putHeader(PeerSecrets.HEADER, secrets.forwarding());
            Optional.ofNullable(context.request().proxiedRequest().authority())
                    .ifPresent(context.request()::setAuthority);
            // This node has said "100 Continue" already.
            context.request().headers().remove("Expect");
            return context.sendRequest()
                    .otherwise(failure -> context.request()
                            .release()
                            .response()
                            .setStatusCode(503)
                            .putHeader("Content-Type", "application/json")
                            .putHeader("Retry-After", "1")
                            .setBody(Body.body(Buffer.buffer(
                                    Json.write(unreachable(failure).body())))));
        }
    }
}
