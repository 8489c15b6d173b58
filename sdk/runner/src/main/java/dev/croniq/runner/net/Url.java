package dev.croniq.runner.net;

import static java.util.Objects.requireNonNullElse;

import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A URL with a host. Unlike {@link URI}, it takes a host such as {@code my_app}, which is usual under Compose. The
 * login, path and query are percent-encoded.
 *
 * @param scheme in lower case
 * @param host an IPv6 address has its brackets
 * @param port -1 if the URL names none
 */
public record Url(
        String scheme,
        @Nullable String login,
        String host,
        int port,
        String path,
        @Nullable String query) {

    private static final Pattern AUTHORITY = Pattern.compile("(?:(.*)@)?(\\w[\\w.-]*+|\\[.+])(?::(\\d{1,5})?)?");
    private static final Pattern LOOPBACK =
            Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]", Pattern.CASE_INSENSITIVE);

    /** It gives no reason for a refusal, since that would quote the text, which may be a secret. */
    public static Optional<Url> parse(String text) {
        URI uri;
        try {
            uri = new URI(new URI(text).toASCIIString());
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
        Matcher parts = AUTHORITY.matcher(requireNonNullElse(uri.getRawAuthority(), ""));
        if (uri.getScheme() == null || !parts.matches()) {
            return Optional.empty();
        }
        int port = parts.group(3) == null ? -1 : Integer.parseInt(parts.group(3));
        String scheme = uri.getScheme().toLowerCase(Locale.ROOT);
        return port > 65_535
                ? Optional.empty()
                : Optional.of(
                        new Url(scheme, parts.group(1), parts.group(2), port, uri.getRawPath(), uri.getRawQuery()));
    }

    /** Takes only {@code http} and {@code https}. */
    public static Optional<Url> web(String text) {
        return parse(text).filter(url -> url.scheme.equals("http") || url.isHttps());
    }

    public static boolean isLoopback(String host) {
        return LOOPBACK.matcher(host).matches();
    }

    public boolean isHttps() {
        return scheme.equals("https");
    }

    public int webPort() {
        return port >= 0 ? port : isHttps() ? 443 : 80;
    }

    public Optional<String> user() {
        return Optional.ofNullable(login).map(both -> decode(both.split(":", 2)[0]));
    }

    public Optional<String> password() {
        return Optional.ofNullable(login).filter(both -> both.contains(":")).map(both -> decode(both.split(":", 2)[1]));
    }

    /** The part that is safe to show. */
    public String origin() {
        return origin(host);
    }

    /** The path and the query, as a request names them. */
    public String target() {
        return (path.isEmpty() ? "/" : path) + (query == null ? "" : "?" + query);
    }

    public Url withPath(String other) {
        return new Url(scheme, login, host, port, other, query);
    }

    /** For the JDK's newer client, which is given the host's address where it would refuse the name. */
    public URI forHttpClient() throws UnknownHostException {
        URI uri = URI.create(origin() + target());
        if (uri.getHost() != null) {
            return uri;
        }
        if (isHttps()) {
            // By its address, the host would be checked against the wrong name.
            throw new UnknownHostException(Trust.ILLEGAL_NAME);
        }
        String address = InetAddress.getByName(host).getHostAddress();
        return URI.create(origin(address.contains(":") ? "[" + address + "]" : address) + target());
    }

    @Override
    public String toString() {
        return origin();
    }

    private String origin(String name) {
        return scheme + "://" + name + (port < 0 ? "" : ":" + port);
    }

    /** A plus stands for a space only in web forms. */
    public static String decode(String part) {
        return URLDecoder.decode(part.replace("+", "%2B"), StandardCharsets.UTF_8);
    }
}
