package dev.croniq.plugin.http;

import dev.croniq.plugin.operations.Scope;
import java.util.function.ToIntFunction;

/** A mounted route, to be adjusted before the server listens. */
public interface Endpoint<R> {
    /** Refuses callers without the scope before their input is looked at. An operation still checks for itself. */
    Endpoint<R> scope(Scope scope);

    /**
     * Whether it lets in callers who are limited to some jobs, such as the members of a team. A plugin's route does not,
     * until it says so here, and must then keep other jobs from them.
     */
    Endpoint<R> forLimitedCallers(boolean admitted);

    /** Needs no credential; the caller is {@link dev.croniq.plugin.operations.Caller#ANONYMOUS}. */
    Endpoint<R> open();

    /** Also takes a single-use {@code ?ticket=}, for clients that cannot send a header. */
    Endpoint<R> ticket();

    /** The body is a bare array, which fills the field of this name. */
    Endpoint<R> arrayBody(String field);

    /** Chooses the status from the response, in place of 200. */
    Endpoint<R> status(ToIntFunction<R> status);
}
