package dev.croniq.spring;

import dev.croniq.Croniq;

/** A bean of this type has the last word on the embedded scheduler, and may add jobs that no annotation can describe. */
@FunctionalInterface
public interface CroniqCustomizer {
    void customize(Croniq.Builder builder);
}
