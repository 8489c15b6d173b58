package dev.croniq.port;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.SetupException;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import io.vertx.core.http.HttpServerRequest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The proxies whose {@code X-Forwarded-} headers are believed. Anyone else could write what they like there. */
public final class TrustedProxies {
    private static final Pattern WITH_PORT = Pattern.compile("\\[([^]]+)](?::\\d+)?|([\\d.]+):\\d+");

    private final List<IpSubnetFilterRule> networks;
    private volatile Predicate<HttpServerRequest> fromPeer = request -> false;

    private TrustedProxies(List<IpSubnetFilterRule> networks) {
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
        for (int i = hops.size() - 1; i >= 0 && trusts(address) && literal(hops.get(i)) != null; i--) {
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
        InetAddress address = literal(text);
        return address != null
                && networks.stream().anyMatch(network -> network.matches(new InetSocketAddress(address, 0)));
    }

    private static IpSubnetFilterRule network(String text) {
        String[] parts = text.split("/", 2);
        InetAddress address = literal(parts[0]);
        if (address != null) {
            int all = address.getAddress().length * Byte.SIZE;
            String bits = parts.length == 1 ? String.valueOf(all) : parts[1];
            if (bits.matches("[0-9]{1,3}") && Integer.parseInt(bits) <= all) {
                return new IpSubnetFilterRule(address, Integer.parseInt(bits), IpFilterRuleType.ACCEPT);
            }
        }
        throw new SetupException(
                "CRONIQ_TRUSTED_PROXIES takes addresses and networks such as 10.0.0.0/8, not '%s'".formatted(text));
    }

    private static @Nullable InetAddress literal(String text) {
        return NetUtil.createInetAddressFromIpAddressString(text);
    }

    private static Stream<String> items(String list) {
        return Arrays.stream(list.split(",", -1)).map(String::strip).filter(item -> !item.isEmpty());
    }
}
