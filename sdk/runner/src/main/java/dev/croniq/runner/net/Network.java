package dev.croniq.runner.net;

import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;

/** A range of addresses. Nothing here looks up a name. */
public record Network(IpSubnetFilterRule range) {
    /** Reads an address, or one with the length of its prefix, such as {@code 10.0.0.0/8}. */
    public static Optional<Network> parse(String text) {
        String[] parts = text.split("/", 2);
        return address(parts[0]).flatMap(address -> {
            int all = address.getAddress().length * Byte.SIZE;
            String bits = parts.length == 1 ? String.valueOf(all) : parts[1];
            return bits.matches("[0-9]{1,3}") && Integer.parseInt(bits) <= all
                    ? Optional.of(new Network(
                            new IpSubnetFilterRule(address, Integer.parseInt(bits), IpFilterRuleType.ACCEPT)))
                    : Optional.empty();
        });
    }

    public static Optional<InetAddress> address(String text) {
        return Optional.ofNullable(NetUtil.createInetAddressFromIpAddressString(text));
    }

    public boolean contains(String text) {
        return address(text)
                .filter(address -> range.matches(new InetSocketAddress(address, 0)))
                .isPresent();
    }
}
