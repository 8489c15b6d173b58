package dev.croniq.http;

import dev.croniq.plugin.SetupException;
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
        String host, int port, @Nullable Tls tls, @Nullable URI appUrl, TrustedProxies proxies) {
    /** PEM files. */
    public record Tls(Path certificate, Path key) {}

    public static HttpSettings plain(String host, int port) {
        return of(host, port, null, Map.of());
    }

    /** Takes {@code CRONIQ_APP_URL} and {@code CRONIQ_TRUSTED_PROXIES} from the environment. */
    public static HttpSettings of(String host, int port, @Nullable Tls tls, Map<String, String> environment) {
        String appUrl = environment.getOrDefault("CRONIQ_APP_URL", "").strip();
        return new HttpSettings(
                host,
                port,
                tls,
                appUrl.isEmpty() ? null : url(appUrl),
                TrustedProxies.parse(environment.getOrDefault("CRONIQ_TRUSTED_PROXIES", "")));
    }

    /** The app URL as a browser names it in {@code Origin}. */
    @Nullable
    String appOrigin() {
        if (appUrl == null) {
            return null;
        }
        boolean usualPort = appUrl.getPort() == -1 || appUrl.getPort() == (isAppSecure() ? 443 : 80);
        return (appUrl.getScheme() + "://" + appUrl.getHost() + (usualPort ? "" : ":" + appUrl.getPort()))
                .toLowerCase(Locale.ROOT);
    }

    boolean isAppSecure() {
        return appUrl != null && appUrl.getScheme().equalsIgnoreCase("https");
    }

    private static URI url(String text) {
        String problem = "CRONIQ_APP_URL must be a URL such as https://croniq.example.com, not '%s'".formatted(text);
        try {
            URI url = URI.create(text);
            if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("(?i)https?")) {
                throw new SetupException(problem);
            }
            return url;
        } catch (IllegalArgumentException e) {
            throw new SetupException(problem, e);
        }
    }
}
