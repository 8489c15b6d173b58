package dev.croniq.spring;

import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;

/**
 * The properties under {@code croniq}. An unknown one stops the start.
 *
 * @param enabled Whether to set Croniq up at all.
 * @param runJobs Whether this copy declares and runs the jobs. If not, it only enqueues.
 * @param application The name by which the copies of this application know their jobs. Default: spring.application.name,
 *     or else the name of the application's class.
 * @param zone The time zone of the jobs that name none. Default: the JVM's.
 * @param maxInflight How many handlers run at once in this copy.
 * @param drainTimeout How long a shutdown lets handlers finish before it interrupts them.
 * @param runnerId A name that this copy alone has, and keeps over restarts. Runs that a crash cut off are then retried as
 *     soon as it is back.
 * @param capabilities What this copy offers to jobs that require or prefer it.
 * @param dataSource The name of the DataSource bean to use, where there are several and none is primary.
 * @param schema The schema for Croniq's tables in the application's PostgreSQL. It is created if it is missing.
 * @param database Another store than the application's DataSource: postgres://..., sqlite:FILE or sqlite::memory:.
 * @param dataDirectory A folder for a SQLite store, in place of the application's DataSource.
 * @param croniqfile A Croniqfile with calendars, alerts, retention or further jobs.
 * @param peerListen The HOST:PORT at which the other copies reach this one. Default: any free port.
 * @param advertise The URL at which the other copies reach this one, where its own address will not do.
 * @param environment Variables of the Croniq server, such as CRONIQ_METRICS, and those that the Croniqfile reads.
 */
@ConfigurationProperties(prefix = "croniq", ignoreUnknownFields = false)
public record CroniqProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("true") boolean runJobs,
        @Nullable String application,
        @Nullable ZoneId zone,
        @DefaultValue("10") int maxInflight,
        @DefaultValue("30s") Duration drainTimeout,
        @Nullable String runnerId,
        @DefaultValue List<String> capabilities,
        @Nullable String dataSource,
        @DefaultValue("croniq") String schema,
        @Nullable String database,
        @Nullable String dataDirectory,
        @Nullable String croniqfile,
        @Nullable String peerListen,
        @Nullable String advertise,
        @DefaultValue Map<String, String> environment,
        @DefaultValue Dashboard dashboard,
        @DefaultValue Server server) {

    /**
     * The dashboard and the API, on a port of their own.
     *
     * @param port The port to serve the dashboard on. The other copies then use it too. With -1 there is none.
     * @param address The interface to serve it on, which the other copies must be able to reach. Default: every one.
     * @param username The first admin's name.
     * @param password The first admin's password, used while there is no user. Default: a random one, logged once.
     * @param resetPassword Whether this start sets the admin's password anew, for when it is lost.
     */
    public record Dashboard(
            @DefaultValue("-1") int port,
            @DefaultValue("") String address,
            @DefaultValue("admin") String username,
            @Nullable String password,
            @DefaultValue("false") boolean resetPassword) {
        Optional<String> listen() {
            String host = address.matches("(?!\\[).*:.*") ? "[" + address + "]" : address;
            return port < 0 ? Optional.empty() : Optional.of(host + ":" + port);
        }
    }

    /**
     * A Croniq server to work for, in place of a scheduler inside the application.
     *
     * @param url The server's address, or several of one cluster.
     * @param apiKey The API key.
     * @param caFile A PEM file of further authorities to trust.
     * @param allowInsecureHttp Whether http:// is permitted beyond this machine.
     * @param sameDatabase Whether the server keeps its tables in the application's PostgreSQL, in croniq.schema. Enqueuing
     *     is then part of the application's transactions.
     */
    public record Server(
            @DefaultValue List<String> url,
            @Nullable String apiKey,
            @Nullable String caFile,
            @DefaultValue("false") boolean allowInsecureHttp,
            @DefaultValue("false") boolean sameDatabase) {}

    /** An empty property, as a profile writes it to take one back, is unset. */
    static Optional<String> given(@Nullable String text) {
        return Optional.ofNullable(text).filter(StringUtils::hasText);
    }

    /** Not the record's own, which would show the secrets. */
    @Override
    public String toString() {
        return "CroniqProperties";
    }
}
