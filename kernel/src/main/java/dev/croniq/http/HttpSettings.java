package dev.croniq.http;

import dev.croniq.plugin.Environment;
import dev.croniq.plugin.SetupException;
import dev.croniq.runner.net.Url;
import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the HTTP port is opened.
 *
 * @param port 0 picks a free one
 * @param appUrl where people open the dashboard; pages from there may call the API
 */
public record HttpSettings(
        String host, int port, @Nullable Tls tls, @Nullable URI appUrl, TrustedProxies proxies, String refreshCookie) {
    /** PEM files. */
    public record Tls(Path certificate, Path key) {}

    public static HttpSettings plain(String host, int port) {
        return of(host, port, null, Map.of());
    }

    /** Takes the rest from {@code CRONIQ_APP_URL}, {@code CRONIQ_TRUSTED_PROXIES} and {@code CRONIQ_REFRESH_COOKIE}. */
    public static HttpSettings of(String host, int port, @Nullable Tls tls, Map<String, String> variables) {
        Environment environment = new Environment(variables);
        String cookie = environment.text("CRONIQ_REFRESH_COOKIE").orElse("croniq_refresh");
        if (!cookie.matches("[\\w.-]+")) {
            throw new SetupException("CRONIQ_REFRESH_COOKIE must be a name of letters, digits, '_', '-' and '.'");
        }
        return new HttpSettings(
                host,
                port,
                tls,
                environment.text("CRONIQ_APP_URL").map(HttpSettings::url).orElse(null),
                TrustedProxies.parse(environment.text("CRONIQ_TRUSTED_PROXIES").orElse("")),
                cookie);
    }

    /** The app URL as a browser names it in {@code Origin}. */
    @Nullable
    String appOrigin() {
        if (appUrl == null) {
            return null;
        }
        Url url = Url.web(appUrl.toString()).orElseThrow();
        return url.origin().replaceFirst(url.isHttps() ? ":443$" : ":80$", "").toLowerCase(Locale.ROOT);
    }

    private static URI url(String text) {
        if (Url.web(text).isEmpty()) {
            throw new SetupException(
                    "CRONIQ_APP_URL must be a URL such as https://croniq.example.com, not '%s'".formatted(text));
        }
        return URI.create(text);
    }
}
