package dev.croniq.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.croniq.plugin.SetupException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/**
 * A connection URL as {@code psql} takes it. No message quotes a URL that could not be read: in a mistyped one, any part
 * may be a piece of the password.
 *
 * @param hosts each with its port, separated by commas
 * @param settings under the names that the JDBC driver knows
 */
record PostgresUrl(
        String hosts,
        String database,
        String user,
        @Nullable String password,
        @Nullable String schema,
        Map<String, String> settings) {
    static final Pattern SCHEME = Pattern.compile("(?:jdbc:)?postgres(?:ql)?://", Pattern.CASE_INSENSITIVE);

    private static final Pattern PARTS = Pattern.compile(
            SCHEME.pattern()
                    + "(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?(?<hosts>[^/?@]*)(?:/(?<database>[^/?@]*))?(?:\\?(?<query>.*))?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern HOST = Pattern.compile("(?<name>\\[[0-9A-Fa-f:.]+]|[\\w.-]*)(?::(?<port>\\d{1,5}))?");
    private static final Map<String, String> DRIVER_NAMES = Map.of(
            "connect_timeout", "connectTimeout",
            "application_name", "ApplicationName",
            "channel_binding", "channelBinding",
            "gssencmode", "gssEncMode",
            "search_path", "schema",
            "currentSchema", "schema");

    static PostgresUrl parse(String url) {
        Matcher parts = PARTS.matcher(url.strip());
        if (!parts.matches()) {
            throw unreadable("its parts cannot be told apart");
        }
        Map<String, String> settings = settings(requireNonNullElse(parts.group("query"), ""));
        String user = take(settings, "user", parts.group("user"));
        if (user == null) {
            user = System.getProperty("user.name");
        }
        String password = take(settings, "password", parts.group("password"));
        String database = requireNonNullElse(take(settings, "dbname", parts.group("database")), user);
        String schema = take(settings, "schema", null);
        // Only a primary can lead, so that is what any value asks for here.
        settings.remove("target_session_attrs");
        for (String name : settings.keySet()) {
            if (PGProperty.forName(name) == null) {
                throw unreadable(
                        url.substring(url.indexOf('?')).contains("@") || !name.matches("\\w+")
                                ? "it has an unknown parameter"
                                : "it has the unknown parameter '" + name + "'");
            }
        }
        String hosts = Arrays.stream(parts.group("hosts").split(",", -1))
                .map(PostgresUrl::host)
                .collect(joining(","));
        return new PostgresUrl(hosts, database, user, password, schema, settings);
    }

    /** Without the user's password, as the driver logs it when tracing. {@code sslpassword} has no other way in. */
    String jdbc(Map<String, String> allSettings) {
        return allSettings.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + URLEncoder.encode(setting.getValue(), UTF_8))
                .collect(joining(
                        "&", "jdbc:postgresql://" + hosts + "/" + URLEncoder.encode(database, UTF_8) + "?", ""));
    }

    @Override
    public String toString() {
        return "postgres://" + user + "@" + hosts + "/" + database;
    }

    private static Map<String, String> settings(String query) {
        Map<String, String> settings = new TreeMap<>();
        Pattern.compile("&")
                .splitAsStream(query)
                .filter(pair -> !pair.isEmpty())
                .forEach(pair -> {
                    String[] halves = pair.split("=", 2);
                    if (halves.length < 2) {
                        throw unreadable("a parameter has no value");
                    }
                    settings.put(DRIVER_NAMES.getOrDefault(halves[0], halves[0]), decode(halves[1]));
                });
        return settings;
    }

    /** A parameter overrides the part of the URL that means the same. */
    private static @Nullable String take(Map<String, String> settings, String name, @Nullable String part) {
        String value = requireNonNullElse(settings.remove(name), decode(requireNonNullElse(part, "")));
        return value.isEmpty() ? null : value;
    }

    private static String host(String text) {
        Matcher host = HOST.matcher(text);
        int port = host.matches() ? Integer.parseInt(requireNonNullElse(host.group("port"), "5432")) : 0;
        if (port < 1 || port > 65_535) {
            throw unreadable("a host or its port is malformed");
        }
        return (host.group("name").isEmpty() ? "localhost" : host.group("name")) + ":" + port;
    }

    private static String decode(String text) {
        try {
            // A plus stands for a space only in web forms.
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw unreadable("a % is not followed by two hex digits");
        }
    }

    private static SetupException unreadable(String reason) {
        return new SetupException(
                "cannot read the PostgreSQL URL: " + reason
                        + "; write postgres://user:password@host:port/database?name=value, with any / ? or % in the password as %2F %3F or %25");
    }
}
