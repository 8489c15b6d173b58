package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.Texts;
import dev.croniq.port.HttpSettings;
import io.vertx.core.http.HttpServerRequest;
import java.util.Arrays;
import java.util.Optional;

/**
 * Where an attempt to sign in comes from.
 *
 * @param program as it names itself, such as "Firefox on Linux"
 */
record Visitor(String address, String program) {
    static Visitor of(HttpServerRequest request, HttpSettings settings) {
        String agent = requireNonNullElse(request.getHeader("User-Agent"), "");
        String program = first(agent, "Edg", "Firefox", "Chrome", "Safari")
                .map(browser -> (browser.equals("Edg") ? "Edge" : browser)
                        + first(agent, "Android", "iPhone", "iPad", "Windows", "Mac", "Linux")
                                .map(" on "::concat)
                                .orElse(""))
                .orElse(Texts.cut(agent.replaceAll("[^ -~]", ""), 40));
        return new Visitor(settings.proxies().clientAddress(request), program);
    }

    /** Browsers name those that they resemble as well, so the order matters. */
    private static Optional<String> first(String agent, String... words) {
        return Arrays.stream(words).filter(agent::contains).findFirst();
    }
}
