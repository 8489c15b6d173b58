package dev.croniq.sso;

import dev.croniq.feature.Host;
import dev.croniq.feature.Issuers;
import dev.croniq.runner.net.WebCaller;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The issuers that have been asked about. Only an admin can name a new one, so they are few. */
final class KnownIssuers implements Issuers {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Map<String, Issuer> issuers = new ConcurrentHashMap<>();
    private final Host host;
    private final WebCaller web;
    private @Nullable CodeFlow flow;

    private KnownIssuers(Host host) {
        this.host = host;
        web = new WebCaller(host.settings().variables());
    }

    static Issuers of(Host host) {
        return new KnownIssuers(host);
    }

    @Override
    public synchronized Optional<SingleSignOn> singleSignOn() {
        return OidcSettings.of(host.configuration().current().blocks(), host.settings())
                .map(settings -> {
                    if (flow == null || !flow.settings().equals(settings)) {
                        flow = new CodeFlow(host.vertx(), web, issuer(settings.issuer()), settings);
                    }
                    return flow;
                });
    }

    @Override
    public Future<JsonObject> verify(String issuer, String token) {
        return issuer(issuer).verifyStrangers(token);
    }

    private Issuer issuer(String url) {
        return issuers.computeIfAbsent(url, same -> new Issuer(host.vertx(), web, host.clock(), url, PATIENCE));
    }
}
