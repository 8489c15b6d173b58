package dev.croniq.runner.net;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Chooses a proxy by {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}. It looks up no name. */
record Proxies(Map<String, String> environment) {
    private static final Pattern WITH_PORT = Pattern.compile("([^:]*+|\\[.*]):(\\d{1,5})");

    /** @throws IllegalArgumentException if the variable that applies holds no proxy's address */
    Optional<Url> choose(Url target) {
        boolean direct = Url.isLoopback(target.host())
                || variable("NO_PROXY").map(environment::get).stream()
                        .flatMap(Pattern.compile("[,\\s]+")::splitAsStream)
                        .anyMatch(entry -> covers(entry, target));
        return direct
                ? Optional.empty()
                : variable(target.isHttps() ? "HTTPS_PROXY" : "HTTP_PROXY").map(this::proxy);
    }

    /** The spelling that is set. As in curl, lower case wins. */
    private Optional<String> variable(String name) {
        return Stream.of(name.toLowerCase(Locale.ROOT), name)
                .filter(spelling -> !environment.getOrDefault(spelling, "").isBlank())
                .findFirst();
    }

    private Url proxy(String variable) {
        String text = environment.getOrDefault(variable, "").strip();
        return Url.web(text.contains("://") ? text : "http://" + text)
                .filter(url -> url.target().equals("/"))
                .orElseThrow(() -> new IllegalArgumentException(variable
                        + " is not like http://HOST:PORT or https://USER:PASSWORD@HOST:PORT;"
                        + " percent-encode any sign in the password"));
    }

    private static boolean covers(String entry, Url target) {
        Matcher withPort = WITH_PORT.matcher(entry);
        if (withPort.matches()) {
            return Integer.parseInt(withPort.group(2)) == target.webPort() && covers(withPort.group(1), target);
        }
        if (entry.equals("*")) {
            return true;
        }
        if (Network.address(target.host()).isPresent()) {
            return Network.parse(entry)
                    .filter(network -> network.contains(target.host()))
                    .isPresent();
        }
        return dotted(target.host()).endsWith(dotted(entry));
    }

    /** With a dot in front, a suffix matches whole labels only. */
    private static String dotted(String name) {
        return "." + name.toLowerCase(Locale.ROOT).replaceAll("^\\*?\\.|\\.$", "");
    }
}
