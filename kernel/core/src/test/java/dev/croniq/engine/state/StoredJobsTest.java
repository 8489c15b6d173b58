package dev.croniq.engine.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSetting;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.store.Document;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** What a release stored must mean the same when there are more settings. */
class StoredJobsTest {
    private static final Definitions FILE =
            new CroniqfileLoader(Map.of(), List.of()).loadUntrusted("""
            concurrency_group g { max_concurrent 2 }
            job a:plain {
              every day at 06:00 { timezone UTC }
              run_on_register
            }
            job a:command { every day at 06:00 { timezone UTC }; run_on_register; runner shell { command "true" } }
                    job a:patient {
                      every day at 06:00 { timezone UTC }; run_on_register; timeout none; runner shell { command "true" }
                    }
                    job a:http {
                      every day at 06:00 { timezone UTC }; run_on_register; retry fixed; runner http { url http://localhost/ }
                    }
                    job a:full {
              every 5 hours
              description "All of it"
              tags x y
              metadata { b 2; a 1 }
              runner { require gpu; prefer ssd; exclude old; sticky; id r1 }
              runner shell { command "true"; env { B 1; A 2 } }
              timeout none
              retry linear { max_attempts 5; base 1s; cap 1m; step 3s; jitter 0 }
              dead_letter { enabled false; retention none; operator_hint "Call"; replay_max_age 1h }
              catch_up latest
              queue_ttl 1h
              max_queue_depth 4
              max_concurrent 2
              concurrency_group g
              coalesce schedule
              priority high
              keep_last 7
              run_on_register
              paused
            }
            """).definitions();

    /** The numbers are those that the release with schema 2 stored for this file. */
    @Test
    void theFingerprintsOfAReleasedStoreStayValid() {
        assertThat(registered("a:plain")).isEqualTo(-4676796825364974234L);
        assertThat(registered("a:full")).isEqualTo(-8944622528159572715L);
        assertThat(registered("a:command")).isEqualTo(2504902352262128762L);
        assertThat(registered("a:patient")).isEqualTo(-4024109286699948727L);
        assertThat(registered("a:http")).isEqualTo(-4446953814503126535L);
    }

    @Test
    void aCommandOfAReleasedStoreKeepsItsValuesEvenAsAHandler() {
        ObjectNode stored = Json.MAPPER.valueToTree(job("a:command").withTimeout(Duration.ofMinutes(5)));
        stored.remove("stated");
        Job job = read(stored.toString());

        assertThat(job.timeout()).hasMinutes(5);
        assertThat(JobSettings.withCommand(job, null).retry().maxAttempts()).isOne();
    }

    @Test
    void aLaterSettingCountsInAFingerprintOnlyWhereItIsNotAtItsDefault() {
        Job job = Job.named("a:b");
        Predicate<JobSetting> later =
                setting -> Set.of("priority", "dead_letter_enabled").contains(setting.name());
        long before = Fingerprint.of(
                job.withPriority(null).withDeadLetter(job.deadLetter().withEnabled(false)), List.of());

        assertThat(Fingerprint.ofJob(job, List.of(), later)).isEqualTo(before);
        assertThat(Fingerprint.ofJob(job.withPriority(Job.Priority.HIGH), List.of(), later))
                .isNotEqualTo(before);
        assertThat(Fingerprint.ofJob(job.withDeadLetter(job.deadLetter().withEnabled(false)), List.of(), later))
                .isNotEqualTo(before);
    }

    @Test
    void aJobThatWasStoredWithoutASettingHasItsDefaultAndKeepsTheRest() {
        Job full = job("a:full");
        assertThat(read(Json.write(full))).isEqualTo(full);
        for (JobSetting setting : JobSettings.ALL) {
            ObjectNode stored = Json.MAPPER.valueToTree(full);
            List<String> path = setting.storedAt();
            if ((path.size() == 1 ? stored : stored.get(path.get(0))) instanceof ObjectNode owner) {
                owner.remove(path.get(path.size() - 1));
            }
            assertThat(read(stored.toString())).as(setting.name()).isEqualTo(setting.set(full, setting.byDefault()));
        }
    }

    @Test
    void aDamagedJobIsNotTakenForOneWithDefaults() {
        for (String json : List.of(
                "{}", "[]", "{'key':'a','retry':3}", "{'key':'a','timeout':null}", "{'key':'a','overlap':'x'}")) {
            assertThatThrownBy(() -> read(json.replace('\'', '"'))).as(json).isInstanceOf(UncheckedIOException.class);
        }
    }

    private static Job read(String json) {
        return new Document(new Document.Key("job", "a"), json).as(Job.class);
    }

    private static Job job(String key) {
        return FILE.jobs().stream()
                .filter(job -> job.key().equals(key))
                .findFirst()
                .orElseThrow();
    }

    private static long registered(String key) {
        return Fingerprint.ofJob(
                job(key).withDescription(null).withTags(List.of()),
                FILE.schedules().stream()
                        .filter(schedule -> schedule.jobKey().equals(key))
                        .toList());
    }
}
