package dev.croniq.spring.test;

import dev.croniq.Croniq;
import dev.croniq.embedded.ManualClock;
import dev.croniq.spring.CroniqCustomizer;
import dev.croniq.spring.CroniqTemplate;
import dev.croniq.test.TestScheduler;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;

/** One clock for the scheduler and for the application's own clock beans. */
final class TestTime implements CroniqCustomizer, BeanPostProcessor {
    private final ManualClock clock = new ManualClock(present());

    @Override
    public void customize(Croniq.Builder builder) {
        clock.set(present());
        builder.clock(clock);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        // A clock of the application's own making may be injected by its class.
        return bean instanceof InstantSource && bean.getClass().getName().startsWith("java.time.")
                ? clock.withZone(bean instanceof Clock own ? own.getZone() : ZoneOffset.UTC)
                : bean;
    }

    @Bean
    @Scope("prototype")
    TestScheduler croniqTestScheduler(CroniqTemplate croniq) {
        return new TestScheduler(croniq.embedded(), clock);
    }

    private static Instant present() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }
}
