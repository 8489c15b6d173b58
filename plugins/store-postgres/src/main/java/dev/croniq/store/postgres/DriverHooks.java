package dev.croniq.store.postgres;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.Field;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.postgresql.Driver;
import org.postgresql.ssl.LibPQFactory;
import org.postgresql.ssl.WrappedFactory;

/**
 * Gives the driver our sockets and authorities. It takes only the names of public classes, and creates them on the
 * thread that connects, which is how they find their connection.
 */
public final class DriverHooks {
    private record Opening(Wire wire, Optional<TrustManagerFactory> authorities) {}

    private static final ThreadLocal<Opening> OPENING = new ThreadLocal<>();

    private DriverHooks() {}

    /** A factory that the URL names is left in place. */
    static Connection connect(String url, Properties properties, Wire wire, Optional<TrustManagerFactory> authorities)
            throws SQLException {
        properties.putIfAbsent("socketFactory", Sockets.class.getName());
        authorities.ifPresent(some -> properties.putIfAbsent("sslfactory", TlsSockets.class.getName()));
        OPENING.set(new Opening(wire, authorities));
        try {
            return requireNonNull(new Driver().connect(url, properties));
        } finally {
            OPENING.remove();
        }
    }

    /** The driver asks only for sockets that are not yet connected. Its base class fills in the other methods. */
    public static final class Sockets extends WrappedFactory {
        private final Wire wire = requireNonNull(OPENING.get()).wire();

        @Override
        public Socket createSocket() throws IOException {
            return wire.newSocket();
        }
    }

    /** The driver's own factory can trust only one file. This keeps its reading of a client's certificate and key. */
    public static final class TlsSockets extends LibPQFactory {
        public TlsSockets(Properties properties)
                throws SQLException, GeneralSecurityException, ReflectiveOperationException {
            super(withoutRootFile(properties));
            Field keys = LibPQFactory.class.getDeclaredField("km");
            keys.setAccessible(true);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    new KeyManager[] {(KeyManager) keys.get(this)},
                    requireNonNull(OPENING.get()).authorities().orElseThrow().getTrustManagers(),
                    null);
            factory = context.getSocketFactory();
        }

        private static Properties withoutRootFile(Properties properties) {
            Properties copy = new Properties(properties);
            copy.setProperty("sslmode", "require");
            return copy;
        }
    }
}
