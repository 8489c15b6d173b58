package dev.croniq.cluster;

import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.port.HttpSettings;
import dev.croniq.runner.net.Url;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the other nodes reach this one.
 *
 * @param certificate the one that they are to pin; none if a proxy answers at that address
 */
record Advertised(String host, String url, @Nullable String certificate) {
    /**
     * Blocks.
     *
     * @param given by the operator, where the listen address will not do
     * @param proxied whether the operator says that it is the address of a proxy
     */
    static Advertised of(@Nullable String given, boolean proxied, HttpSettings settings, int port, String certificate)
            throws IOException {
        HttpSettings.Tls tls = settings.tls();
        Optional<InetAddress> machine = machine();
        String name = machine.map(InetAddress::getHostName).orElse("localhost");
        if (given != null) {
            String url = checked(given);
            return new Advertised(name, url, proxied || (tls == null && url.startsWith("https:")) ? null : certificate);
        }
        String host = InetAddress.getByName(settings.host()).isAnyLocalAddress() ? outward(machine) : settings.host();
        return new Advertised(
                name,
                "%s://%s:%d"
                        .formatted(tls == null ? "http" : "https", host.contains(":") ? "[" + host + "]" : host, port),
                certificate);
    }

    private static String checked(String given) {
        String problem = "'%s' is no address to advertise; write http://HOST:PORT or https://HOST:PORT, with no path"
                .formatted(Secrets.maskUrls(given));
        Url url = Url.web(given.strip())
                .filter(parsed -> parsed.path().length() <= 1)
                .orElseThrow(() -> new SetupException(problem));
        return "%s://%s:%d".formatted(url.scheme(), url.host(), url.webPort());
    }

    private static Optional<InetAddress> machine() {
        try {
            return Optional.of(InetAddress.getLocalHost());
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    /** The address of the host's name, unless that is the loopback, as it is on Debian. */
    private static String outward(Optional<InetAddress> machine) throws SocketException {
        Stream<InetAddress> others = NetworkInterface.networkInterfaces()
                .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                .flatMap(NetworkInterface::inetAddresses)
                .filter(Inet4Address.class::isInstance);
        return Stream.concat(machine.stream(), others)
                .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
                .findFirst()
                .orElse(InetAddress.getLoopbackAddress())
                .getHostAddress();
    }
}
