package dev.croniq.port;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.SetupException;
import dev.croniq.runner.net.Network;
import io.vertx.core.http.HttpServerRequest;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The proxies whose {@code X-Forwarded-} headers are believed. Anyone else could write what they like there. */
public final class TrustedProxies {
    private static final Pattern WITH_PORT = Pattern.compile("\\[([^]]+)](?::\\d+)?|([\\d.]+):\\d+");

    private final List<Network> networks;
    private volatile Predicate<HttpServerRequest> fromPeer = request -> false;

    private TrustedProxies(List<Network> networks) {
        this.networks = networks;
    }

    /** @param list addresses and networks, such as {@code 10.0.0.0/8, ::1} */
    public static TrustedProxies parse(String list) {
        return new TrustedProxies(items(list).map(TrustedProxies::network).toList());
    }

    /** Another node of the cluster is believed wherever it is, once it has shown who it is. */
    public void trustPeers(Predicate<HttpServerRequest> isFromPeer) {
        fromPeer = isFromPeer;
    }

    /** Replaces the headers with what this node believes, before the request goes on to the leader. */
    public void vouchFor(HttpServerRequest request) {
        String address = clientAddress(request);
        String scheme = isSecure(request) ? "https" : "http";
        request.headers().set("X-Forwarded-For", address).set("X-Forwarded-Proto", scheme);
    }

    /** The address nearest to us that is no trusted proxy. */
    public String clientAddress(HttpServerRequest request) {
        List<String> hops = items(String.join(",", request.headers().getAll("X-Forwarded-For")))
                .map(TrustedProxies::withoutPort)
                .toList();
        if (!hops.isEmpty() && fromPeer.test(request)) {
            return hops.get(0);
        }
        String address = request.remoteAddress().hostAddress();
        for (int i = hops.size() - 1;
                i >= 0 && trusts(address) && Network.address(hops.get(i)).isPresent();
                i--) {
            address = hops.get(i);
        }
        return address;
    }

    public boolean isSecure(HttpServerRequest request) {
        boolean saysSo = "https".equalsIgnoreCase(request.getHeader("X-Forwarded-Proto"));
        return fromPeer.test(request)
                ? saysSo
                : request.isSSL() || (saysSo && trusts(request.remoteAddress().hostAddress()));
    }

    /** Some proxies, such as Azure's, write {@code 192.0.2.1:4711} or {@code [2001:db8::1]:4711}. */
    private static String withoutPort(String hop) {
        Matcher parts = WITH_PORT.matcher(hop);
        return parts.matches() ? requireNonNullElse(parts.group(1), parts.group(2)) : hop;
    }

    private boolean trusts(String text) {
        return networks.stream().anyMatch(network -> network.contains(text));
    }

    private static Network network(String text) {
        return Network.parse(text)
                .orElseThrow(() -> new SetupException(
                        "CRONIQ_TRUSTED_PROXIES takes addresses and networks such as 10.0.0.0/8, not '%s'"
                                .formatted(text)));
    }

    private static Stream<String> items(String list) {
        return Arrays.stream(list.split(",", -1)).map(String::strip).filter(item -> !item.isEmpty());
    }
}
