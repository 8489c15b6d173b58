package dev.croniq.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.SetupException;
import dev.croniq.runner.net.Url;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;
import org.postgresql.jdbcurlresolver.PgServiceConfParser;

/**
 * A connection URL as {@code psql} takes it, with what its variables add. No message quotes a URL that could not be
 * read: in a mistyped one, any part may be a piece of the password.
 *
 * @param settings under the names that the JDBC driver knows, where it has one
 */
record PostgresUrl(
        List<Host> hosts,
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
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[^]]*]|[^:]*)(?::(\\d+))?");
    private static final Map<String, String> DRIVER_NAMES = Map.ofEntries(
            entry("connect_timeout", "connectTimeout"),
            entry("application_name", "ApplicationName"),
            entry("channel_binding", "channelBinding"),
            entry("gssencmode", "gssEncMode"),
            entry("krbsrvname", "kerberosServerName"),
            entry("require_auth", "requireAuth"),
            entry("sslnegotiation", "sslNegotiation"),
            entry("search_path", "schema"),
            entry("currentSchema", "schema"),
            entry("PGHOST", "host"),
            entry("PGPORT", "port"),
            entry("PGDBNAME", "dbname"));

    /** {@link PostgresTls} reads the two that say whom to trust. */
    private static final Map<String, String> VARIABLES = Map.ofEntries(
            entry("PGHOST", "host"),
            entry("PGHOSTADDR", "hostaddr"),
            entry("PGPORT", "port"),
            entry("PGDATABASE", "dbname"),
            entry("PGUSER", "user"),
            entry("PGPASSWORD", "password"),
            entry("PGOPTIONS", "options"),
            entry("PGAPPNAME", "application_name"),
            entry("PGCONNECT_TIMEOUT", "connect_timeout"),
            entry("PGCHANNELBINDING", "channel_binding"),
            entry("PGGSSENCMODE", "gssencmode"),
            entry("PGREQUIREAUTH", "require_auth"),
            entry("PGSSLNEGOTIATION", "sslnegotiation"),
            entry("PGSSLCERT", "sslcert"),
            entry("PGSSLKEY", "sslkey"));

    private static final Set<String> NUMBERS = Set.of(
            "keepalives",
            "keepalives_idle",
            "keepalives_interval",
            "keepalives_count",
            "connectTimeout",
            "socketTimeout",
            "loginTimeout");

    /** Whatever they ask for, Croniq uses the primary, in UTF-8, and finds poolers and dead connections by itself. */
    private static final Set<String> SETTLED = Set.of(
            "target_session_attrs",
            "load_balance_hosts",
            "client_encoding",
            "fallback_application_name",
            "pgbouncer",
            "tcp_user_timeout",
            "sslcompression",
            "sslsni");

    /** @param name an IPv6 address is in brackets, and the folder of a socket starts with a slash */
    record Host(String name, int port) {
        private static final Pattern NAME = Pattern.compile("\\[[0-9A-Fa-f:.]+]|[\\w.-]*|/[^\\p{Cntrl}]*");

        static Host of(String name, String port) {
            String bracketed = name.contains(":") && name.matches("[0-9A-Fa-f:.]+") ? "[" + name + "]" : name;
            int number = port.isEmpty() ? 5432 : port.matches("\\d{1,5}") ? Integer.parseInt(port) : 0;
            if (!NAME.matcher(bracketed).matches() || number < 1 || number > 65_535) {
                throw unreadable("a host or its port is malformed");
            }
            return new Host(name.isEmpty() ? "localhost" : bracketed, number);
        }

        boolean isFolder() {
            return name.startsWith("/");
        }

        /** By its spelling alone: whoever answers a look-up must not be able to turn verification off. */
        boolean isLocal() {
            return isFolder() || name.matches("(?i)localhost\\.?|127(\\.\\d{1,3}){3}|\\[[0:]*:0*1]");
        }

        @Override
        public String toString() {
            return name + ":" + port;
        }
    }

    /** A parameter wins over the part of the URL that means the same, that over a service, and that over a variable. */
    static PostgresUrl parse(String url, Map<String, String> environment) {
        Matcher parts = PARTS.matcher(url.strip());
        if (!parts.matches()) {
            throw unreadable("its parts cannot be told apart");
        }
        Map<String, String> settings = parameters(requireNonNullElse(parts.group("query"), ""));
        offer(settings, "user", decode(parts.group("user")));
        offer(settings, "password", decode(parts.group("password")));
        offer(settings, "dbname", decode(parts.group("database")));
        offerHosts(settings, parts.group("hosts"));
        offer(settings, "service", environment.get("PGSERVICE"));
        offerService(settings, take(settings, "service"));
        VARIABLES.forEach((variable, name) -> offer(settings, name, environment.get(variable)));

        String user = requireNonNullElse(take(settings, "user"), System.getProperty("user.name"));
        String password = take(settings, "password");
        String database = requireNonNullElse(take(settings, "dbname"), user);
        String schema = take(settings, "schema");
        List<Host> hosts = takeHosts(settings);
        settings.keySet().removeAll(SETTLED);
        settings.forEach((name, value) -> {
            if (NUMBERS.contains(name) && !value.matches("\\d{1,6}")) {
                throw unreadable("its parameter '" + name + "' is not a whole number");
            }
            if (PGProperty.forName(name) == null && !NUMBERS.contains(name) && !name.equals("hostaddr")) {
                throw unreadable(
                        url.substring(url.indexOf('?') + 1).contains("@") || !name.matches("\\w+")
                                ? "it has an unknown parameter"
                                : "it has the unknown parameter '" + name + "'");
            }
        });
        return new PostgresUrl(hosts, database, user, password, schema, settings);
    }

    /** With no setting at all, since the driver logs it and some settings are secrets. */
    String jdbc() {
        List<String> addresses = hosts.stream()
                .map(host -> host.isFolder() ? "localhost:" + host.port() : host.toString())
                .toList();
        return "jdbc:postgresql://" + String.join(",", addresses) + "/" + URLEncoder.encode(database, UTF_8);
    }

    boolean isLocal() {
        String address = settings.get("hostaddr");
        return address == null
                ? hosts.stream().allMatch(Host::isLocal)
                : Host.of(address, "").isLocal();
    }

    @Override
    public String toString() {
        return "postgres://%s@%s/%s"
                .formatted(
                        user,
                        String.join(",", hosts.stream().map(Host::toString).toList()),
                        database);
    }

    private static Map<String, String> parameters(String query) {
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

    private static void offer(Map<String, String> settings, String name, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            settings.putIfAbsent(DRIVER_NAMES.getOrDefault(name, name), value);
        }
    }

    private static void offerHosts(Map<String, String> settings, String authority) {
        List<String> names = new ArrayList<>();
        List<String> ports = new ArrayList<>();
        for (String text : authority.split(",", -1)) {
            Matcher host = HOST_AND_PORT.matcher(text);
            if (!host.matches()) {
                throw unreadable("a host or its port is malformed");
            }
            names.add(decode(host.group(1)));
            ports.add(requireNonNullElse(host.group(2), ""));
        }
        offer(settings, "host", String.join(",", names));
        if (!ports.stream().allMatch(String::isEmpty)) {
            offer(settings, "port", String.join(",", ports));
        }
    }

    private static void offerService(Map<String, String> settings, @Nullable String service) {
        if (service != null) {
            Properties found = PgServiceConfParser.getServiceProperties(service);
            if (found == null) {
                throw new SetupException(
                        "the PostgreSQL service that service= or PGSERVICE names cannot be read from PGSERVICEFILE or ~/.pg_service.conf");
            }
            found.stringPropertyNames().forEach(name -> offer(settings, name, found.getProperty(name)));
        }
    }

    private static List<Host> takeHosts(Map<String, String> settings) {
        String address = requireNonNullElse(take(settings, "hostaddr"), "");
        String[] names = requireNonNullElse(take(settings, "host"), address).split(",", -1);
        String[] ports = requireNonNullElse(take(settings, "port"), "").split(",", -1);
        if (ports.length != 1 && ports.length != names.length) {
            throw unreadable("it has %d hosts and %d ports".formatted(names.length, ports.length));
        }
        List<Host> hosts = new ArrayList<>();
        for (int i = 0; i < names.length; i++) {
            hosts.add(Host.of(names[i].strip(), ports[ports.length == 1 ? 0 : i].strip()));
        }
        if (hosts.size() > 1 && (!address.isEmpty() || hosts.stream().anyMatch(Host::isFolder))) {
            throw unreadable("with a socket folder or hostaddr, there can be only one host");
        }
        if (!address.isEmpty()) {
            settings.put("hostaddr", Host.of(address, "").name());
        }
        return hosts;
    }

    private static @Nullable String take(Map<String, String> settings, String name) {
        String value = settings.remove(name);
        return value == null || value.isEmpty() ? null : value;
    }

    private static String decode(@Nullable String text) {
        try {
            return text == null ? "" : Url.decode(text);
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
