package dev.croniq.embedded;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.Croniq;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSetting;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.runner.transport.Registration;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class RegistrationTest {
    /** Between them they give every setting, since some exclude each other. */
    private static final List<Registration> JOBS = List.of(
            Registration.of("a:one", "@daily")
                    .withZone(ZoneOffset.UTC)
                    .withDescription("All")
                    .withRunbook("https://example.com/a")
                    .withTags("x", "y")
                    .withMetadata(Map.of("k", "v"))
                    .withTimeout(Duration.ZERO)
                    .withMaxAttempts(7)
                    .withLinearBackoff(ofSeconds(3), ofSeconds(4), ofMinutes(5))
                    .withJitter(0.5)
                    .withDeadLetterRetention(Duration.ZERO)
                    .withOperatorHint("Call")
                    .withReplayMaxAge(ofMinutes(6))
                    .withOverlap(Registration.Overlap.QUEUE)
                    .withCatchUp(Registration.CatchUp.LATEST)
                    .withCatchUpWithin(ofMinutes(7))
                    .withQueueTtl(ofMinutes(8))
                    .withMaxQueueDepth(9)
                    .withCoalesce(Registration.Coalesce.TRIGGERS_AND_FIRES)
                    .withPriority(Registration.Priority.HIGH)
                    .withKeepLast(11)
                    .withMaxLogSize(2 << 20)
                    .withRequire("gpu")
                    .withPrefer("ssd")
                    .withExclude("old")
                    .withSticky(true),
            Registration.of("a:two")
                    .withFixedBackoff(ofSeconds(12))
                    .withDeadLetters(false)
                    .withMaxConcurrent(13)
                    .withRateLimit(15, Duration.ofMillis(1500))
                    .withRunner("r1"),
            Registration.of("a:three", "@daily")
                    .withMode(Registration.Mode.EPHEMERAL)
                    .withEachRunner(true),
            Registration.of("a:four", "@daily").withExternalGrace(ofMinutes(14)));

    @Test
    void everySettingHasAMethodThatReachesTheJob() {
        Croniq.Builder builder = Croniq.builder();
        JOBS.forEach(job -> builder.job(job, run -> {}));
        try (Croniq croniq = builder.start()) {
            List<Job> jobs = croniq.host()
                    .read(view -> JOBS.stream()
                            .map(job -> view.job(job.jobKey()).job())
                            .toList())
                    .await();

            assertThat(JobSettings.ALL)
                    .filteredOn(setting ->
                            !setting.about().fileOnly() && !setting.name().equals("command"))
                    .filteredOn(setting -> jobs.stream().allMatch(job -> isUsual(setting, job)))
                    .extracting(JobSetting::name)
                    .as("settings that no method of Registration gave")
                    .isEmpty();
            assertThat(jobs.get(0))
                    .extracting("timeout", "retry.base", "retry.step", "retry.cap", "maxLogSize")
                    .containsExactly(Duration.ZERO, ofSeconds(3), ofSeconds(4), ofMinutes(5), "2MiB");
        }
    }

    @Test
    void itsChoicesAreThoseOfAJob() throws Exception {
        for (Class<?> own : Registration.class.getDeclaredClasses()) {
            Class<?> ofJob = Class.forName(Job.class.getName() + "$" + own.getSimpleName());

            assertThat(Arrays.toString(own.getEnumConstants())).isEqualTo(Arrays.toString(ofJob.getEnumConstants()));
        }
    }

    private static boolean isUsual(JobSetting setting, Job job) {
        return Objects.equals(setting.of(job), setting.of(Job.named(job.key())));
    }
}
