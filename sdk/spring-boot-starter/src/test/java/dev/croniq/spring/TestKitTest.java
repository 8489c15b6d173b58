package dev.croniq.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.spring.test.CroniqTest;
import dev.croniq.test.TestScheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@SpringBootTest(classes = TestKitTest.Application.class, properties = "croniq.server.url=http://localhost:1")
@CroniqTest
class TestKitTest {
    @Configuration(proxyBeanMethods = false)
    static class Application {
        @Bean
        Clock clock() {
            return Clock.system(ZoneId.of("Asia/Tokyo"));
        }

        @CroniqJob(key = "billing:invoice", schedule = "0 0 2 * * *", zone = "UTC")
        void invoice() {}
    }

    @Autowired
    TestScheduler scheduler;

    @Autowired
    Clock clock;

    @RepeatedTest(2)
    void eachTestHasAnEmptySchedulerThatTheApplicationsClockFollows() {
        assertThat(scheduler.now()).isBefore(Instant.now().plusSeconds(1));

        scheduler.advance(Duration.ofDays(3));

        assertThat(scheduler.executions("billing:invoice")).hasSize(3);
        assertThat(ZonedDateTime.now(clock)).isEqualTo(scheduler.now().atZone(ZoneId.of("Asia/Tokyo")));
    }
}
