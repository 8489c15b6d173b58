package dev.croniq.spring.test;

import dev.croniq.spring.CroniqAutoConfiguration;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.TestExecutionListeners;
import org.springframework.test.context.TestPropertySource;

/**
 * Put it beside {@code @SpringBootTest} or a slice, and inject a {@code TestScheduler}. Each test method gets an empty
 * scheduler in memory, whose clock stands at the present until the test moves it. The application's {@link
 * java.time.Clock} beans follow it.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Import(TestTime.class)
@ImportAutoConfiguration(CroniqAutoConfiguration.class)
@TestExecutionListeners(
        listeners = FreshScheduler.class,
        mergeMode = TestExecutionListeners.MergeMode.MERGE_WITH_DEFAULTS)
@TestPropertySource(
        properties = {
            "croniq.enabled=true",
            "croniq.run-jobs=true",
            "croniq.database=sqlite::memory:",
            "croniq.data-directory=",
            "croniq.server.url=",
            "croniq.dashboard.port=-1",
            "croniq.drain-timeout=0s"
        })
public @interface CroniqTest {}
