package dev.croniq.runner.transport;

import dev.croniq.runner.net.Trust;
import dev.croniq.runner.net.Url;
import java.util.List;

/** The addresses of one cluster. Calls stay with one of them until it fails. */
public final class Servers {
    private final List<String> addresses;
    private final Trust trust;
    private int current;

    public Servers(List<String> addresses, boolean allowInsecureHttp) {
        this(addresses, allowInsecureHttp, Trust.from(System.getenv()));
    }

    /**
     * @throws IllegalArgumentException if an address is no URL or would send the key over a network in the clear, or
     *     if a file of authorities is faulty
     */
    public Servers(List<String> addresses, boolean allowInsecureHttp, Trust trust) {
        if (addresses.isEmpty()) {
            throw new IllegalArgumentException("no server address is given");
        }
        this.addresses = addresses.stream()
                .map(address -> checked(address.strip(), allowInsecureHttp))
                .toList();
        this.trust = trust;
        if (anyHttps()) {
            trust.context();
        }
    }

    private static String checked(String address, boolean allowInsecureHttp) {
        Url url = Url.web(address)
                .orElseThrow(() -> new IllegalArgumentException(
                        "the server address '" + address + "' must start with http:// or https:// and a host name"));
        if (!url.isHttps() && !Url.isLoopback(url.host()) && !allowInsecureHttp) {
            throw new IllegalArgumentException(
                    address + " would carry the API key unencrypted; use https://, or allow it"
                            + " with CRONIQ_ALLOW_INSECURE_HTTP=1 (in the SDK, allowInsecureHttp)");
        }
        return url.origin() + url.path().replaceFirst("/+$", "");
    }

    boolean anyHttps() {
        return addresses.stream().anyMatch(address -> address.startsWith("https:"));
    }

    Trust trust() {
        return trust;
    }

    int size() {
        return addresses.size();
    }

    synchronized String current() {
        return addresses.get(current);
    }

    /** Moves on, unless another call that failed at the same address already has. */
    synchronized void failed(String address) {
        if (current().equals(address)) {
            current = (current + 1) % addresses.size();
        }
    }
}
