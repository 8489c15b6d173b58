package dev.croniq.plugin.http;

import dev.croniq.plugin.SetupException;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.internal.http.HttpServerRequestInternal;
import io.vertx.core.internal.http.HttpServerRequestWrapper;
import java.net.URI;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The path of {@code CRONIQ_APP_URL}, below which people reach the server. Routes are mounted without it. Put it before
 * each path that a browser is given, as in a redirect or a cookie.
 *
 * @param prefix empty, or such as {@code /cron}
 */
public record BasePath(String prefix) {
    private static final Pattern PLAIN = Pattern.compile("(?:/[\\w~-][\\w.~-]*+)*+");

    /** Requests come both with and without the prefix, so it must not begin as one of ours does. */
    private static final Pattern TAKEN =
            Pattern.compile("/(v1|assets|eventbus|mcp|ping|health|ready|version|metrics)(/.*)?");

    public BasePath {
        if (!PLAIN.matcher(prefix).matches()) {
            throw refusal(prefix, "may have only letters, digits, '-', '_', '.' and '~' between its slashes");
        }
        if (TAKEN.matcher(prefix).matches()) {
            throw refusal(prefix, "begins as one of the server's own does; choose another, such as /cron");
        }
    }

    public static BasePath of(@Nullable URI appUrl) {
        return new BasePath(appUrl == null ? "" : appUrl.getRawPath().replaceFirst("/+$", ""));
    }

    /** A path of the server as a browser must name it. A whole URL stays as it is. */
    public String before(String path) {
        return path.startsWith("/") ? prefix + path : path;
    }

    /** Takes the prefix off the requests that have it. Probes, other nodes and some proxies send none. */
    public Handler<HttpServerRequest> strip(Handler<HttpServerRequest> next) {
        return prefix.isEmpty() ? next : request -> next.handle(isBelow(request) ? stripped(request) : request);
    }

    private boolean isBelow(HttpServerRequest request) {
        return (request.path() + "/").startsWith(prefix + "/");
    }

    /** The router's own rerouting comes too late for a standby, which decides by the path who answers. */
    private HttpServerRequest stripped(HttpServerRequest request) {
        String rest = request.path().substring(prefix.length());
        String path = rest.isEmpty() ? "/" : rest;
        return new HttpServerRequestWrapper((HttpServerRequestInternal) request) {
            @Override
            public String path() {
                return path;
            }

            @Override
            public String uri() {
                return query() == null ? path : path + "?" + query();
            }
        };
    }

    private static SetupException refusal(String prefix, String cause) {
        return new SetupException("the path '%s' of app_url (CRONIQ_APP_URL) %s".formatted(prefix, cause));
    }
}
