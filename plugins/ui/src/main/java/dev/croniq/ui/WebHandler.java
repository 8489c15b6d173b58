package dev.croniq.ui;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.http.BasePath;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.MimeMapping;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Answers with a file, or with the index where a browser opens one of the dashboard's own addresses. Vert.x's static
 * handler cannot see into a plugin's jar, nor pick a compressed twin.
 */
record WebHandler(WebFiles files, BasePath base) implements Handler<RoutingContext> {
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    /** Plain names only, so that neither a hidden file nor one outside the folder can be asked for. */
    private static final Pattern FILE = Pattern.compile("(/[\\w-][\\w.-]{0,127}){1,8}(?<=\\w)");

    /** Vite puts a hash of the content into each name here. */
    private static final String HASHED = "/assets/";

    private record Found(String path, Buffer content, boolean gzipped) {}

    @Override
    public void handle(RoutingContext context) {
        String path = context.normalizedPath();
        boolean takesGzip = header(context, HttpHeaders.ACCEPT_ENCODING).contains("gzip");
        boolean wantsPage = path.equals("/")
                || (header(context, HttpHeaders.ACCEPT).contains("text/html") && !path.startsWith(HASHED));
        context.vertx()
                .executeBlocking(
                        () -> {
                            Optional<Found> file = find(path, takesGzip);
                            return file.isEmpty() && wantsPage ? find(WebFiles.INDEX, takesGzip) : file;
                        },
                        false)
                .onSuccess(found -> found.ifPresentOrElse(file -> send(context.response(), file), context::next))
                .onFailure(context::fail);
    }

    private Optional<Found> find(String path, boolean takesGzip) throws IOException {
        // A name without a dot may be a folder, which a jar would open too.
        if (!FILE.matcher(path).matches() || !path.contains(".")) {
            return Optional.empty();
        }
        if (path.equals(WebFiles.INDEX)) {
            return files.read(path).map(content -> new Found(path, anchored(content), false));
        }
        Optional<byte[]> gzipped = takesGzip ? files.read(path + ".gz") : Optional.empty();
        return (gzipped.isPresent() ? gzipped : files.read(path))
                .map(content -> new Found(path, Buffer.buffer(content), gzipped.isPresent()));
    }

    /** The index answers at any depth, so its relative addresses are made absolute. Latin-1 keeps all other bytes. */
    private Buffer anchored(byte[] index) {
        String anchored = new String(index, ISO_8859_1).replace("=\"./", "=\"" + base.before("/"));
        return Buffer.buffer(anchored.getBytes(ISO_8859_1));
    }

    private static void send(HttpServerResponse response, Found file) {
        String type = requireNonNullElse(MimeMapping.mimeTypeForFilename(file.path()), "application/octet-stream");
        if (file.gzipped()) {
            response.putHeader(HttpHeaders.CONTENT_ENCODING, "gzip");
        }
        response.putHeader(HttpHeaders.CONTENT_TYPE, type.startsWith("text/") ? type + "; charset=utf-8" : type)
                .putHeader(
                        HttpHeaders.CACHE_CONTROL,
                        file.path().startsWith(HASHED) ? "public, max-age=31536000, immutable" : "no-cache")
                .putHeader(HttpHeaders.VARY, "Accept-Encoding")
                .putHeader("Content-Security-Policy", POLICY)
                .end(file.content());
    }

    private static String header(RoutingContext context, CharSequence name) {
        return requireNonNullElse(context.request().getHeader(name), "");
    }
}
