package dev.croniq.runner.net;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateNotYetValidException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Whose certificates a TLS client accepts: the authorities that Java knows, and those in the PEM files that {@value
 * #CA_FILE} and {@code SSL_CERT_FILE} name. The files are read at first use, so a program that needs no TLS does not
 * wait for them. A method that needs a faulty file throws an {@link IllegalArgumentException} meant for the user.
 */
public final class Trust {
    public static final String CA_FILE = "CRONIQ_CA_FILE";

    static final String ILLEGAL_NAME = "no certificate can be valid for this host name; use one with no underscore";

    private static final int LARGEST_FILE = 16 << 20;

    /** Paths, by the setting that gave them. */
    private final Map<String, String> files;

    private @Nullable TrustManagerFactory managers;
    private @Nullable SSLContext context;
    private @Nullable SSLSocketFactory sockets;

    private Trust(Map<String, String> files) {
        this.files = files;
    }

    public static Trust from(Map<String, String> environment) {
        Map<String, String> files = new LinkedHashMap<>();
        for (String setting : List.of(CA_FILE, "SSL_CERT_FILE")) {
            String file = environment.getOrDefault(setting, "").strip();
            if (!file.isEmpty()) {
                files.put(setting, file);
            }
        }
        return new Trust(files);
    }

    /** Takes this file in place of the one that {@value #CA_FILE} names. */
    public Trust withCaFile(Path file) {
        Map<String, String> changed = new LinkedHashMap<>(files);
        changed.remove(CA_FILE);
        changed.put("caFile", file.toString());
        return new Trust(changed);
    }

    /** The certificates of {@value #CA_FILE} alone, read now. */
    public List<Certificate> privateAuthorities() {
        String file = files.get(CA_FILE);
        return file == null ? List.of() : read(CA_FILE, file);
    }

    /** The certificates of every file, read now. */
    public List<Certificate> addedAuthorities() {
        return files.entrySet().stream()
                .flatMap(file -> read(file.getKey(), file.getValue()).stream())
                .distinct()
                .toList();
    }

    /** For Vert.x, through {@code TrustOptions.wrap}. The client must still ask for the host name to be checked. */
    public synchronized TrustManagerFactory managers() {
        if (managers == null) {
            try {
                TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
                factory.init((KeyStore) null);
                managers =
                        files.isEmpty() ? factory : only(withFiles((X509TrustManager) factory.getTrustManagers()[0]));
            } catch (GeneralSecurityException | IOException e) {
                throw new IllegalArgumentException("Java's own trust store cannot be read: " + e.getMessage(), e);
            }
        }
        return managers;
    }

    /** With no file, it is the JVM's default, which an application may have set up. */
    public synchronized SSLContext context() {
        try {
            if (files.isEmpty()) {
                return SSLContext.getDefault();
            }
            if (context == null) {
                SSLContext made = SSLContext.getInstance("TLS");
                made.init(null, managers().getTrustManagers(), null);
                context = made;
            }
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("Java's TLS cannot be set up: " + e.getMessage(), e);
        }
    }

    /** A connection that is not yet made. It follows no redirect, which could lead a key elsewhere. */
    public HttpURLConnection open(String url, int connectMillis, int readMillis) throws IOException {
        var connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
        if (connection instanceof HttpsURLConnection secure) {
            applyTo(secure);
        }
        connection.setConnectTimeout(connectMillis);
        connection.setReadTimeout(readMillis);
        connection.setInstanceFollowRedirects(false);
        return connection;
    }

    private synchronized void applyTo(HttpsURLConnection connection) {
        if (!files.isEmpty()) {
            // The JDK reuses an open connection only for the same factory.
            if (sockets == null) {
                sockets = context().getSocketFactory();
            }
            connection.setSSLSocketFactory(sockets);
        }
    }

    /** Why the other side's certificate was refused, and the cure. It is empty for any other failure. */
    public Optional<String> explain(Throwable failure) {
        String reason = null;
        // The deepest cause is the most exact.
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String message = String.valueOf(cause.getMessage());
            if (cause instanceof CertificateExpiredException) {
                return Optional.of("its certificate has expired (%s); renew it".formatted(message));
            } else if (cause instanceof CertificateNotYetValidException) {
                return Optional.of("its certificate is not valid yet (%s); check the clocks".formatted(message));
            } else if (cause instanceof CertPathBuilderException
                    || (cause instanceof CertPathValidatorException
                            && (message.contains("trust anchors") || message.contains("signature check")))) {
                return Optional.of(unknownIssuer());
            } else if (message.startsWith("Illegal given domain name")) {
                return Optional.of(ILLEGAL_NAME);
            } else if (message.startsWith("No subject alternative") || message.startsWith("No name matching")) {
                reason = "its certificate is for another host name; use a name that the certificate lists";
            } else if (cause instanceof CertificateException) {
                reason = "its certificate was refused: " + message;
            }
        }
        return Optional.ofNullable(reason);
    }

    private String unknownIssuer() {
        return "its certificate is from an unknown issuer%s; set %s to a PEM file with the issuer's certificate"
                .formatted(files.isEmpty() ? "" : ", not in " + String.join(" or ", files.values()), CA_FILE);
    }

    private List<Certificate> withFiles(X509TrustManager javas) {
        List<Certificate> all = new ArrayList<>(List.of(javas.getAcceptedIssuers()));
        all.addAll(addedAuthorities());
        return all;
    }

    /** Trusts these authorities, and none of Java's. */
    public static TrustManagerFactory only(List<Certificate> authorities) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        for (Certificate authority : authorities) {
            store.setCertificateEntry(String.valueOf(store.size()), authority);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        return factory;
    }

    /** Reads the certificates of a PEM file, and passes over its comments and keys. */
    public static List<Certificate> read(String setting, String file) {
        String place = "%s names %s, ".formatted(setting, file);
        String text;
        try (var in = Files.newInputStream(Path.of(file))) {
            text = new String(in.readNBytes(LARGEST_FILE), StandardCharsets.ISO_8859_1);
        } catch (IOException | InvalidPathException e) {
            throw new IllegalArgumentException(
                    place + (e instanceof NoSuchFileException ? "which does not exist" : "which is no readable file"),
                    e);
        }
        if (text.length() == LARGEST_FILE) {
            throw new IllegalArgumentException(place + "which is too large for certificates: the limit is 16 MiB");
        }
        List<Certificate> found = new ArrayList<>();
        Matcher block = Pattern.compile("-----BEGIN (?:TRUSTED )?CERTIFICATE-----([^-]*+)")
                .matcher(text);
        while (block.find()) {
            try {
                var bytes = new ByteArrayInputStream(Base64.getMimeDecoder().decode(block.group(1)));
                found.add(CertificateFactory.getInstance("X.509").generateCertificate(bytes));
            } catch (CertificateException | IllegalArgumentException e) {
                long line = text.substring(0, block.start(1)).lines().count();
                throw new IllegalArgumentException(place + "whose certificate at line " + line + " is damaged", e);
            }
        }
        if (found.isEmpty()) {
            throw new IllegalArgumentException(
                    place + "which holds no PEM certificate; one starts with -----BEGIN CERTIFICATE-----");
        }
        return found;
    }
}
