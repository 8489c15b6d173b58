package dev.croniq.plugin.operations;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares an operation, on an interface's method that takes a {@link Caller} and a request record and gives a future.
 * Its route, its address on the bridge, calls between nodes and its schemas all come from here. A third parameter makes
 * it {@linkplain Operation.Waiting wait} or {@linkplain Operation.Streaming stream}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Api {
    /** As the scope: any credential will do. */
    String ANY = "any";
    /** As the scope: it needs no credential. */
    String NONE = "none";

    /** What a caller that is limited to some jobs may do. */
    enum JobRule {
        /** The request must have a {@code jobKey}, and the caller must be allowed that job. Anything else is refused. */
        NAMED,
        /** It must be allowed the request's {@code jobKey}, if there is one. The operation keeps other jobs from it. */
        FILTERED,
        /** Nothing, since the operation concerns every job. */
        ALL,
        /** The operation sees to it alone. */
        OWN_CHECK
    }

    /** Such as {@code GET /v1/jobs/{job_key}}. */
    String[] route();

    /** Any text makes a scope that keys can then be given. */
    String scope();

    JobRule jobs() default JobRule.NAMED;

    /** Whether it changes nothing, though its route is no GET. */
    boolean query() default false;

    /** Whether each node of a cluster answers for itself. Otherwise the leader does. */
    boolean local() default false;

    /** Whether HTTP answers 201. */
    boolean creates() default false;

    /** The field that the body fills, if that is a bare array. */
    String arrayBody() default "";

    /** An answer that tells whether anything was created after all. */
    interface MaybeCreated {
        boolean created();
    }
}
