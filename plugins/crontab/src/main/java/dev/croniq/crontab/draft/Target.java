package dev.croniq.crontab.draft;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.cli.Hosts;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Where and how imported jobs run.
 *
 * @param host null for any host
 * @param timezone the source host's, which a crontab does not state
 */
public record Target(@Nullable String host, String user, ZoneId timezone, boolean paused) {
    /** The first part of job keys, to which {@code croniq runner enroll} limits a host. */
    public String namespace() {
        return requireNonNullElse(host, Hosts.ANY);
    }
}
