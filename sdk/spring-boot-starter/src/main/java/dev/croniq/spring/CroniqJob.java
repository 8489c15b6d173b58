package dev.croniq.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a job, and has this method of a bean handle it. The method may take a {@code JobContext}. Any other parameter
 * makes the job one for tasks, and gets the task's payload. Every text may hold {@code ${placeholders}}.
 *
 * <pre>{@code
 * @CroniqJob(key = "billing:invoice", schedule = "0 0 2 * * *")
 * void sendInvoices() { … }
 *
 * @CroniqJob(key = "order:remind")
 * void remind(Reminder reminder) { … }
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface CroniqJob {
    /** As {@code namespace:name}. The job's history and tasks are kept under it. */
    String key();

    /**
     * A cron expression of Spring's, or any schedule of Croniq's, such as {@code every 5 minutes} or {@code fixed_delay
     * 30s}. With none, or with {@code -}, the job runs only when it is asked to.
     */
    String schedule() default "";

    /** Default: {@code croniq.zone}, or else the JVM's. */
    String zone() default "";

    /** Such as {@code 10m} or {@code PT10M}. The method's thread is then interrupted. Default: none. */
    String timeout() default "";

    /** Default: 1 for a job with a schedule, and 3 for any other. */
    int maxAttempts() default 0;

    String description() default "";

    /** Any other settings, by their names in the API: {@code {"priority=high", "rate_limit=10 per 1m"}}. */
    String[] settings() default {};
}
