package dev.croniq.product;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.ServerSSLOptions;
import io.vertx.core.parsetools.RecordParser;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/** Sites, proxies and mail servers on loopback. Each method gives a port; null keys mean no TLS. */
final class Peers implements AutoCloseable {
    final Vertx vertx = Vertx.vertx();

    /** Every request and every line of mail that has reached any of them. */
    final List<String> heard = new CopyOnWriteArrayList<>();

    private final NetClient tunnels = vertx.createNetClient();

    /** Below {@code /missing} it answers with an error page that repeats the request. */
    int site(KeyCertOptions keys) {
        return vertx.createHttpServer(options(keys))
                .requestHandler(request -> {
                    heard.add("site " + describe(request));
                    boolean missing = request.path().startsWith("/missing");
                    request.response()
                            .setStatusCode(missing ? 404 : 200)
                            .end(missing ? "no %s for %s".formatted(request.uri(), request.getParam("token")) : "{}");
                })
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
    }

    /** It answers plain requests itself, and tunnels to the port on loopback, whatever the host. */
    int proxy(KeyCertOptions keys, String login) {
        String expected = "Basic " + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8));
        return vertx.createHttpServer(options(keys))
                .requestHandler(request -> {
                    if (!expected.equals(request.headers().get("Proxy-Authorization"))) {
                        request.response().setStatusCode(407).end();
                    } else if (request.method().equals(HttpMethod.CONNECT)) {
                        heard.add("proxy CONNECT " + request.uri());
                        int port = Integer.parseInt(request.uri().replaceFirst(".*:", ""));
                        tunnels.connect(port, "127.0.0.1")
                                .onSuccess(far -> request.toNetSocket().onSuccess(near -> {
                                    near.pipeTo(far);
                                    far.pipeTo(near);
                                }));
                    } else {
                        heard.add("proxy %s %s".formatted(request.method(), request.uri()));
                        request.response().end();
                    }
                })
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
    }

    /** @param implicit whether TLS starts at once, and not with STARTTLS */
    int mail(KeyCertOptions keys, boolean implicit) {
        return vertx.createNetServer(new NetServerOptions().setSsl(implicit).setKeyCertOptions(keys))
                .exceptionHandler(refused -> {})
                .connectHandler(socket -> talk(socket, keys))
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
    }

    private void talk(NetSocket socket, KeyCertOptions keys) {
        var inText = new AtomicBoolean();
        socket.exceptionHandler(refused -> {});
        socket.handler(RecordParser.newDelimited("\r\n", bytes -> {
            String line = bytes.toString();
            heard.add((socket.isSsl() ? "secure " : "clear ") + line);
            if (inText.get() && !line.equals(".")) {
                return;
            }
            inText.set(line.equals("DATA"));
            if (line.equals("STARTTLS")) {
                socket.upgradeToSsl(new ServerSSLOptions().setKeyCertOptions(keys), Buffer.buffer("220 go\r\n"));
                return;
            }
            String offer = keys == null || socket.isSsl() ? "" : "250-STARTTLS\r\n";
            socket.write(
                    switch (line.split(" ", 2)[0]) {
                        case "EHLO" -> "250-here\r\n" + offer + "250 AUTH PLAIN\r\n";
                        case "AUTH" -> "235 yes\r\n";
                        case "DATA" -> "354 go\r\n";
                        case "QUIT" -> "221 bye\r\n";
                        case "RCPT" -> replyTo(line);
                        default -> "250 yes\r\n";
                    });
        }));
        socket.write("220 here\r\n");
    }

    private String replyTo(String recipient) {
        if (recipient.contains("<grey")
                && heard.stream().filter(line -> line.endsWith(recipient)).count() == 1) {
            return "450 4.7.1 come back later\r\n";
        }
        return recipient.contains("<nobody") ? "550 5.1.1 who?\r\n" : "250 yes\r\n";
    }

    private static HttpServerOptions options(KeyCertOptions keys) {
        return new HttpServerOptions().setSsl(keys != null).setKeyCertOptions(keys);
    }

    private static String describe(HttpServerRequest request) {
        return "%s %s%s%s"
                .formatted(
                        request.method(),
                        request.getHeader("Host"),
                        request.uri(),
                        request.headers().contains("Proxy-Authorization") ? " with the proxy's password" : "");
    }

    @Override
    public void close() {
        vertx.close().await();
    }
}
