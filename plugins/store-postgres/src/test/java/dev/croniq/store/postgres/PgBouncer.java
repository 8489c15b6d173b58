package dev.croniq.store.postgres;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A throwaway PgBouncer in transaction mode. It changes a client's session as often as it can. */
public final class PgBouncer implements AutoCloseable {
    private final int target;
    private final int port;
    private final Process process;
    private final Thread cleanUp;

    private PgBouncer(PostgresServer server, int poolSize) throws IOException {
        target = server.port();
        port = PostgresServer.freePort();
        Path home = server.home();
        Files.writeString(
                home.resolve("users"), "\"%s\" \"%s\"%n".formatted(PostgresServer.USER, PostgresServer.PASSWORD));
        Files.writeString(home.resolve("pgbouncer.ini"), """
                [databases]
                * = host=127.0.0.1 port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = users
                pool_mode = transaction
                server_round_robin = 1
                server_login_retry = 1
                max_client_conn = 500
                default_pool_size = %d
                """.formatted(target, port, poolSize));
        List<String> command = new ArrayList<>(List.of(program(), "pgbouncer.ini"));
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--user=" + PostgresServer.UNPRIVILEGED);
        }
        Path log = home.resolve("pgbouncer.log");
        process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        cleanUp = new Thread(process::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(cleanUp);
        while (!listens()) {
            if (!process.isAlive()) {
                throw new IllegalStateException("PgBouncer did not start:\n" + Files.readString(log));
            }
            LockSupport.parkNanos(10_000_000);
        }
    }

    public static PgBouncer before(PostgresServer server) {
        return before(server, 20);
    }

    public static PgBouncer before(PostgresServer server, int poolSize) {
        try {
            return new PgBouncer(server, poolSize);
        } catch (IOException e) {
            throw new UncheckedIOException("PgBouncer could not be run; bin/test installs it", e);
        }
    }

    public int port() {
        return port;
    }

    /** The same database, by way of the pooler. */
    public String url(String direct) {
        return direct.replace(":" + target + "/", ":" + port + "/");
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(cleanUp);
        process.destroyForcibly().onExit().join();
    }

    private boolean listens() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    /** Debian keeps it outside a user's PATH. */
    private static String program() {
        Path debian = Path.of("/usr/sbin/pgbouncer");
        return Files.isExecutable(debian) ? debian.toString() : "pgbouncer";
    }
}
