package dev.croniq.runner.transport;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The addresses of one cluster. Calls stay with one of them until it fails. */
public final class Servers {
    private static final Pattern LOOPBACK =
            Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]", Pattern.CASE_INSENSITIVE);

    private final List<String> addresses;
    private int current;

    /** @throws IllegalArgumentException if an address is no URL, or would send the key over a network in the clear */
    public Servers(List<String> addresses, boolean allowInsecureHttp) {
        if (addresses.isEmpty()) {
            throw new IllegalArgumentException("no server address is given");
        }
        this.addresses = addresses.stream()
                .map(address -> checked(address.strip(), allowInsecureHttp))
                .toList();
    }

    private static String checked(String address, boolean allowInsecureHttp) {
        URI uri = URI.create(address);
        String scheme = requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
        if (!(scheme.equals("http") || scheme.equals("https")) || uri.getRawAuthority() == null) {
            throw new IllegalArgumentException(
                    "the server address '" + address + "' must start with http:// or https://");
        }
        boolean loopback =
                uri.getHost() != null && LOOPBACK.matcher(uri.getHost()).matches();
        if (scheme.equals("http") && !loopback && !allowInsecureHttp) {
            throw new IllegalArgumentException(
                    address + " would carry the API key unencrypted; use https://, or allow it"
                            + " with CRONIQ_ALLOW_INSECURE_HTTP=1 (in the SDK, allowInsecureHttp)");
        }
        return scheme + "://" + uri.getRawAuthority() + uri.getRawPath().replaceFirst("/+$", "");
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
