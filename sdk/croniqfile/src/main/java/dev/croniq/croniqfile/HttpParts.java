package dev.croniq.croniqfile;

import dev.croniq.runner.net.Url;
import java.net.http.HttpRequest;
import java.util.List;

/**
 * The rules for the parts of an HTTP job, wherever they come from. Each check throws an {@link IllegalArgumentException}
 * whose message does not quote the value, which may be a secret.
 */
public final class HttpParts {
    public static final List<String> METHODS = List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");
    public static final int LOWEST_STATUS = 200;
    public static final int HIGHEST_STATUS = 599;

    private HttpParts() {}

    public static String checkUrl(String url) {
        Url parsed = Url.web(url)
                .orElseThrow(
                        () -> new IllegalArgumentException(
                                "this is not a URL; start it with http:// or https:// and a host name, and write a space as %20"));
        if (parsed.login() != null) {
            throw new IllegalArgumentException(
                    "a user and password in the URL would not be sent; use an Authorization header");
        }
        return url;
    }

    /** People click it, so it may only lead to a web page. */
    static String checkLink(String url) {
        if (url.length() > 1000
                || Url.web(url).filter(parsed -> parsed.login() == null).isEmpty()) {
            throw new IllegalArgumentException(
                    "this is not a link; start it with http:// or https://, give no password, and write a space as %20");
        }
        return url;
    }

    public static String checkHeader(String name, String value) {
        try {
            HttpRequest.newBuilder().header(name, value);
            return value;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "this header cannot be sent; write a name with no colon and a value of one line, and leave Host,"
                            + " Connection, Content-Length, Expect and Upgrade to the runner");
        }
    }
}
