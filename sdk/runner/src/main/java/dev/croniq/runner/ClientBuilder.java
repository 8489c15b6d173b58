package dev.croniq.runner;

import static java.util.Objects.requireNonNull;

import dev.croniq.runner.net.Trust;
import dev.croniq.runner.transport.BridgeTransport;
import dev.croniq.runner.transport.HttpTransport;
import dev.croniq.runner.transport.Servers;
import dev.croniq.runner.transport.Transport;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a runner or a producer reaches the server. */
public abstract class ClientBuilder<B extends ClientBuilder<B>> {
    private List<String> servers = List.of("http://localhost:4000");
    private @Nullable String apiKey;
    private boolean bridge;
    private boolean allowInsecureHttp;
    private Trust trust = Trust.from(System.getenv());
    private @Nullable Transport transport;
    PayloadMapper payloads = PayloadMapper.standard();

    ClientBuilder() {}

    abstract B self();

    /** The addresses of one cluster; when one fails, the next is used. Default: {@code http://localhost:4000}. */
    public B server(String... addresses) {
        servers = List.of(addresses);
        return self();
    }

    public B apiKey(String apiKey) {
        this.apiKey = requireNonNull(apiKey, "the API key is null").strip();
        // Checked here because the JDK's own complaint about a bad header would print the key.
        if (!this.apiKey.chars().allMatch(c -> c > ' ' && c < 127)) {
            throw new IllegalArgumentException("the API key holds a space, a line break or a character beyond ASCII");
        }
        return self();
    }

    /** Uses the event-bus bridge, one WebSocket, in place of HTTP calls. */
    public B bridge(boolean bridge) {
        this.bridge = bridge;
        return self();
    }

    /** Permits {@code http://} beyond this machine, where others on the network could read the key. */
    public B allowInsecureHttp(boolean allow) {
        allowInsecureHttp = allow;
        return self();
    }

    /** A PEM file of further authorities to trust. Default: the one that {@code CRONIQ_CA_FILE} names. */
    public B caFile(Path file) {
        return trust(trust.withCaFile(file));
    }

    /** Trusts these authorities, whatever this process's environment says. */
    public B trust(Trust trust) {
        this.trust = trust;
        return self();
    }

    /** Uses this transport in place of the settings above. It stays open when the client closes. */
    public B transport(Transport transport) {
        this.transport = transport;
        return self();
    }

    /** Writes and reads the payloads of tasks. Default: {@link PayloadMapper#standard}. */
    public B payloads(PayloadMapper mapper) {
        payloads = mapper;
        return self();
    }

    record Connection(Transport transport, boolean owned) {
        void close() {
            if (owned) {
                transport.close();
            }
        }
    }

    Connection connect() {
        if (transport != null) {
            return new Connection(transport, false);
        }
        var cluster = new Servers(servers, allowInsecureHttp, trust);
        return new Connection(bridge ? new BridgeTransport(cluster, apiKey) : new HttpTransport(cluster, apiKey), true);
    }
}
