package dev.croniq.spring;

import static dev.croniq.spring.Applications.BARE;
import static dev.croniq.spring.Applications.IN_MEMORY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.croniq.Croniq;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.runner.JobContext;
import dev.croniq.runner.Task;
import dev.croniq.runner.Trigger;
import dev.croniq.runner.transport.ExecutionStatus;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.scheduling.annotation.Async;

class CroniqJobTest {
    record Reminder(long orderId) {}

    static class Billing {
        final List<Object> seen = new CopyOnWriteArrayList<>();

        @CroniqJob(key = "billing:invoice", schedule = "${invoices:0 0 2 13 * 5}", zone = "Asia/Tokyo")
        void invoice(JobContext job) {
            job.log(JobContext.Level.WARN, "100% of {}", Map.of("customer", "ada"));
            job.log("done");
        }

        @CroniqJob(
                key = "billing:remind",
                timeout = "PT2M",
                settings = {"priority = high", "max_concurrent=2", "tags=a, b"})
        CompletableFuture<Void> remind(JobContext job, List<Reminder> reminders) {
            return CompletableFuture.runAsync(() -> seen.addAll(List.of(job.taskId(), reminders.get(0))));
        }

        @CroniqJob(key = "billing:break", schedule = "-")
        void fail() throws IOException {
            throw new IOException("the printer is out");
        }
    }

    private final ApplicationContextRunner billing =
            IN_MEMORY.withBean(Billing.class, Billing::new, bean -> bean.setLazyInit(true));

    @Test
    void jobsHaveTheDefaultsOfScheduledAndTasksAreRetried() {
        billing.run(context -> {
            Croniq croniq = context.getBean(CroniqTemplate.class).embedded();
            assertThat(job(croniq, "billing:invoice"))
                    .returns(Duration.ZERO, Job::timeout)
                    .returns(
                            "SKIP LATEST 1",
                            job -> job.overlap() + " " + job.catchUp() + " "
                                    + job.retry().maxAttempts());
            assertThat(croniq.entry("billing:invoice")
                            .orElseThrow()
                            .next()
                            .orElseThrow()
                            .atZone(ZoneId.of("Asia/Tokyo")))
                    .asInstanceOf(InstanceOfAssertFactories.type(ZonedDateTime.class))
                    .returns(13, ZonedDateTime::getDayOfMonth)
                    .returns(DayOfWeek.FRIDAY, ZonedDateTime::getDayOfWeek)
                    .returns(2, ZonedDateTime::getHour);
            assertThat(job(croniq, "billing:remind"))
                    .returns(Duration.ofMinutes(2), Job::timeout)
                    .returns(List.of("a", "b"), Job::tags)
                    .returns(
                            "ALLOW HIGH 3",
                            job -> job.overlap() + " " + job.priority() + " "
                                    + job.retry().maxAttempts());
            assertThat(croniq.entry("billing:break").orElseThrow().next()).isEmpty();
        });
    }

    @Test
    void aRunShowsInTheApplicationsLogAndMeters() {
        var lines = Applications.logged("croniq.job.billing");
        MeterRegistry meters = new SimpleMeterRegistry();
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(new DefaultMeterObservationHandler(meters));
        billing.withBean(ObservationRegistry.class, () -> observations).run(context -> {
            context.getBean(MeterBinder.class).bindTo(meters);
            CroniqTemplate croniq = context.getBean(CroniqTemplate.class);

            ExecutionStatus invoiced = run(croniq, "billing:invoice");
            assertThat(run(croniq, "billing:break").error()).isEqualTo("java.io.IOException: the printer is out");

            assertThat(lines).map(Object::toString).containsExactly("[WARN] 100% of {}", "[INFO] done");
            assertThat(lines.get(0).getKeyValuePairs()).hasToString("[customer=\"ada\"]");
            assertThat(lines.get(0).getMDCPropertyMap())
                    .isEqualTo(Map.of("job_key", "billing:invoice", "execution_id", invoiced.id(), "attempt", "1"));
            assertThat(meters.get("croniq.job.run").timers())
                    .map(timer -> timer.getId().getTag("job_key") + " "
                            + timer.getId().getTag("outcome") + " " + timer.count())
                    .containsExactlyInAnyOrder("billing:invoice success 1", "billing:break failure 1");
            croniq.trigger(Trigger.of("billing:invoice").withRunAt(Instant.now().plusSeconds(60)));
            assertThat(meters.get("croniq.up").gauge().value()).isOne();
            assertThat(meters.get("croniq.queue.depth").gauge().value()).isOne();
        });
    }

    @Test
    void aPayloadIsWrittenAndReadByTheApplicationsMapper() {
        ObjectMapper mapper = new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);
        billing.withBean(ObjectMapper.class, () -> mapper).run(context -> {
            CroniqTemplate croniq = context.getBean(CroniqTemplate.class);
            croniq.tasks(Task.of("billing:remind", Reminder[].class))
                    .schedule("order-7", new Reminder[] {new Reminder(7)}, Instant.now());

            await().until(() -> context.getBean(Billing.class).seen.equals(List.of("order-7", new Reminder(7))));
            assertThat(croniq.tasks(Task.of("billing:remind", Object.class))
                            .find("order-7")
                            .orElseThrow()
                            .payload())
                    .isEqualTo(List.of(Map.of("order-id", 7)));
        });
    }

    static class Slow implements DisposableBean {
        final CountDownLatch begun = new CountDownLatch(1);
        final List<String> events = new CopyOnWriteArrayList<>();
        final CroniqTemplate croniq;

        Slow(CroniqTemplate croniq) {
            this.croniq = croniq;
            assertThatThrownBy(() -> croniq.trigger("slow:work")).hasMessageContaining("use an ApplicationRunner");
        }

        @CroniqJob(key = "slow:work")
        void work() throws InterruptedException {
            begun.countDown();
            Thread.sleep(300);
            croniq.trigger(Trigger.of("slow:work").withRunAt(Instant.now().plusSeconds(60)));
            events.add("finished");
        }

        @Override
        public void destroy() {
            events.add("destroyed");
        }
    }

    @Test
    void aHandlerFinishesBeforeItsBeanIsDestroyed() {
        IN_MEMORY.withBean(Slow.class).run(context -> {
            Slow slow = context.getBean(Slow.class);
            slow.croniq.trigger("slow:work");
            slow.begun.await();
            context.close();
            assertThat(slow.events).containsExactly("finished", "destroyed");
        });
    }

    static class Twin {
        @CroniqJob(key = "billing:break")
        void again() {}
    }

    static class Detached {
        @Async
        @CroniqJob(key = "a:b")
        public void work() {}
    }

    static class Both {
        @CroniqJob(key = "a:b", schedule = "@daily")
        void work(Reminder reminder) {}
    }

    @Test
    void aMistakeStopsTheStartAndSaysWhere() {
        refused(billing.withPropertyValues("invoices=0 0 25 * * *"), "Billing.invoice", "HourOfDay");
        refused(billing.withPropertyValues("invoices="), "Billing.invoice", "write - for none");
        refused(billing.withBean(Twin.class), "Twin.again", "Billing.fail has the same key");
        refused(IN_MEMORY.withBean(Detached.class), "Detached.work", "@Async");
        refused(IN_MEMORY.withBean(Both.class), "Both.work", "no payload");
        refused(BARE.withBean(Billing.class), "tasks need a store", "croniq.data-directory");
        refused(BARE.withPropertyValues("croniq.dashbord.port=0"), "croniq.dashbord.port");
        refused(
                IN_MEMORY.withPropertyValues("croniq.server.url=http://localhost:1"),
                "croniq.database is for a scheduler");
    }

    @Test
    void theDashboardsPasswordIsToldOnceAndCanBeReset(@TempDir Path folder) {
        var lines = Applications.logged(DashboardAdmin.class.getName());
        ApplicationContextRunner application = BARE.withPropertyValues(
                "croniq.data-directory=" + folder, "croniq.dashboard.port=0", "croniq.dashboard.address=127.0.0.1");
        application.run(context -> assertThat(context).hasNotFailed());
        application.run(context -> {
            List<Object[]> told = lines.stream()
                    .filter(line -> line.getMessage().startsWith("Sign in"))
                    .map(line -> line.getArgumentArray())
                    .toList();
            assertThat(told).hasSize(1);
            assertThat(signIn(context, told.get(0)[1].toString())).isEqualTo(200);
        });
        application
                .withPropertyValues(
                        "croniq.dashboard.password=a password of my own", "croniq.dashboard.reset-password=true")
                .run(context ->
                        assertThat(signIn(context, "a password of my own")).isEqualTo(200));
    }

    @Test
    void aPropertyMakesItARunnerForAServer() {
        String key = "croniq_0123456789abcdef0123456789abcdef";
        Croniq server = Croniq.builder()
                .listen("127.0.0.1:0")
                .environment(Map.of(
                        "CRONIQ_API_KEY",
                        key,
                        "CRONIQ_API_KEY_SCOPES",
                        "jobs:register,jobs:trigger,executions:read,executions:cancel,work:poll,work:ack,work:events"))
                .start();
        try (server) {
            BARE.withBean(Billing.class)
                    .withPropertyValues(
                            "croniq.server.url=" + server.url(),
                            "croniq.server.api-key=" + key,
                            "croniq.drain-timeout=0s")
                    .run(context -> {
                        CroniqLifecycle lifecycle = context.getBean(CroniqLifecycle.class);
                        context.getBean(CroniqTemplate.class)
                                .tasks(Task.of("billing:remind", Reminder[].class))
                                .schedule("order-8", new Reminder[] {new Reminder(8)}, Instant.now());

                        await().until(() -> context.getBean(Billing.class).seen.contains(new Reminder(8)));
                        assertThat(server.entry("billing:invoice").orElseThrow().next())
                                .isPresent();
                        assertThat(lifecycle.standing().details()).isEqualTo(Map.of("role", "runner"));

                        server.close();
                        await().until(() -> lifecycle.standing().details().containsKey("error"));
                    });
        }
    }

    private static int signIn(ApplicationContext context, String password) throws Exception {
        URI url = context.getBean(CroniqTemplate.class).embedded().url().resolve("/v1/auth/login");
        HttpRequest request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{\"username\":\"admin\",\"password\":\"" + password + "\"}"))
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    private static void refused(ApplicationContextRunner application, String... words) {
        application.run(context -> assertThat(words)
                .allSatisfy(word -> assertThat(context).getFailure().hasStackTraceContaining(word)));
    }

    private static Job job(Croniq croniq, String key) {
        return croniq.host().withJobs(Caller.SYSTEM, all -> all).await().stream()
                .map(report -> report.job())
                .filter(job -> job.key().equals(key))
                .findAny()
                .orElseThrow();
    }

    private static ExecutionStatus run(CroniqTemplate croniq, String key) throws Exception {
        return croniq.producer().await(croniq.producer().trigger(key).executionId(), Duration.ofSeconds(30));
    }
}
