package dev.croniq.plugin.model;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a setting, on a component of {@link Job} or of a record in it. The Croniqfile, the API and its schemas, the
 * store, Java and the dashboard all read it from here. The component's type decides the {@link JobSetting.Kind}, and
 * with it how a value is written and checked.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Setting {
    /** Its name in the API, if that is not the component's in snake case. A dot puts it into an object. */
    String name() default "";

    /** What a form calls it. */
    String label();

    String help();

    /** Without one, the setting may be unset. The component then holds null, zero, false or nothing. */
    String byDefault() default "";

    /** The default for a job that runs a command, where that is another. */
    String forCommand() default "";

    /** The default for a job that makes an HTTP request, where that is another. */
    String forHttp() default "";

    /** Whether a duration that has a default may be {@code none}, which is kept as zero. */
    boolean endless() default false;

    /** Whether a text is an amount of bytes, such as {@code 64MiB}. */
    boolean size() default false;

    /** Whether a text is a {@link RateLimit}. */
    boolean rate() default false;

    /** Whether a {@code defaults} block may give it. */
    boolean inherited() default false;

    /** Whether only a Croniqfile can set it. The API still shows it. */
    boolean fileOnly() default false;
}
