package dev.croniq.cluster;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;

/** What a browser shows while there is no leader, as on its way back from single sign-on. It asks again by itself. */
final class WaitingPage {
    static final String TYPE = "text/html; charset=utf-8";
    static final String HTML = """
            <!doctype html>
            <html lang="en">
            <meta http-equiv="refresh" content="2">
            <title>Croniq</title>
            <p>Croniq's leading node does not answer. This page tries again by itself.</p>
            </html>
            """;

    private WaitingPage() {}

    static boolean suits(HttpServerRequest request) {
        return request.method().equals(HttpMethod.GET)
                && String.valueOf(request.getHeader(HttpHeaders.ACCEPT)).startsWith("text/html")
                && !request.path().startsWith(Link.PINGS);
    }
}
