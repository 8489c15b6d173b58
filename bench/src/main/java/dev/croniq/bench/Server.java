package dev.croniq.bench;

import dev.croniq.runner.ClientBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** {@code croniq server} with all its plugins, started by the distribution's own launcher. */
record Server(ProcessHandle process, String url, long startUpMillis) {
    /** The server listens on loopback, and its store is thrown away. */
    static final String KEY = "croniq_0123456789abcdef0123456789abcdef";

    private static final String LAUNCHER = System.getProperty("croniq.launcher");

    /** Returns once it is ready. */
    static Server launch(Path folder, String database) throws IOException, InterruptedException {
        String address = "127.0.0.1:" + freePort();
        ProcessBuilder command = new ProcessBuilder(LAUNCHER, "server", "-l", address, "-d", ".", "--db", database)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("server.log").toFile());
        command.environment().put("CRONIQ_INIT_API_KEY", KEY);
        String url = "http://" + address;
        // Loads the client's classes before the clock starts.
        isReady(url);
        long launchedAt = System.currentTimeMillis();
        Process process = command.start();
        while (!isReady(url)) {
            if (!process.isAlive()) {
                throw new IllegalStateException(Files.readString(folder.resolve("server.log")));
            }
            Thread.sleep(10);
        }
        return new Server(process.toHandle(), url, System.currentTimeMillis() - launchedAt);
    }

    <B extends ClientBuilder<B>> B connect(B client, boolean bridge) {
        return client.server(url).apiKey(KEY).bridge(bridge);
    }

    /** One of the program's commands, aimed at this server. */
    ProcessBuilder command(String name) {
        ProcessBuilder command = new ProcessBuilder(LAUNCHER, name);
        command.environment().putAll(Map.of("CRONIQ_URL", url, "CRONIQ_SERVER_URL", url, "CRONIQ_API_KEY", KEY));
        return command;
    }

    String get(String path) throws IOException {
        try (InputStream answer = open(path)) {
            return new String(answer.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** Reads a stream to its end, and answers its length. */
    long follow(String path) throws IOException {
        try (InputStream answer = open(path)) {
            return answer.transferTo(OutputStream.nullOutputStream());
        }
    }

    private InputStream open(String path) throws IOException {
        URLConnection connection = URI.create(url + path).toURL().openConnection();
        connection.setRequestProperty("Authorization", "ApiKey " + KEY);
        return connection.getInputStream();
    }

    private static boolean isReady(String url) {
        try {
            return ((HttpURLConnection) URI.create(url + "/ready").toURL().openConnection()).getResponseCode() == 200;
        } catch (IOException notListening) {
            return false;
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
