package dev.croniq.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.engine.Engine;
import dev.croniq.engine.World;
import dev.croniq.engine.flows.Backfill;
import dev.croniq.feature.reports.Maintenance;
import dev.croniq.feature.reports.Obstacle;
import dev.croniq.feature.reports.Slots;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Recipient;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.AlertDelivery.State;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Silence;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Hold;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AlertsTest {
    private static final String JOB = "job a:b { disabled; timeout none; retry none { } }";

    private World world;
    private int seen;

    /** The channel ops has these rules, or else the default one. */
    private void start(String jobs, String rules) {
        startWith(jobs, "channel ops { fake accept; default_rule %s }\n%s".formatted(rules.isEmpty(), rules));
    }

    private void startWith(String jobs, String alerts) {
        world = new World(jobs + "\nalerts {\n" + alerts + "\n}", new AlertsPlugin());
    }

    private static AlertEngine alerts(Engine engine) {
        return engine.participant(AlertEngine.class);
    }

    /** Runs the job once for each letter: f fails, s succeeds. */
    private void run(String results) {
        results.chars().forEach(result -> {
            world.trigger("a:b");
            Execution execution = world.takeOne("r1");
            if (result == 'f') {
                world.fail(execution);
            } else {
                world.succeed(execution);
            }
        });
    }

    /** What was raised since the last call. */
    private List<AlertDelivery> raised() {
        List<AlertDelivery> all = world.events.stream()
                .filter(Event.AlertChanged.class::isInstance)
                .map(event -> ((Event.AlertChanged) event).delivery())
                .toList();
        List<AlertDelivery> fresh = all.subList(seen, all.size());
        seen = all.size();
        return fresh;
    }

    private List<String> news() {
        return raised().stream()
                .map(delivery ->
                        delivery.alert().kind() + (delivery.state() == State.PENDING ? "" : " " + delivery.state()))
                .toList();
    }

    private List<String> causes() {
        return raised().stream().map(delivery -> delivery.alert().cause()).toList();
    }

    private List<AlertDelivery> due() {
        return world.ask(engine -> alerts(engine).exchange(List.of(), Set.of()));
    }

    private void report(AlertDelivery tried, String error, Duration retryAfter, Recipient... recipients) {
        Attempt attempt = new Attempt(tried, error, retryAfter, List.of(recipients), false);
        world.tell(engine -> alerts(engine).exchange(List.of(attempt), Set.of()));
    }

    /** Makes an attempt at all that is due, and answers with what arrived, each as "channel kind". */
    private List<String> deliver(String... refusing) {
        List<String> arrived = new ArrayList<>();
        for (List<AlertDelivery> due = due(); !due.isEmpty(); due = due()) {
            AlertDelivery next = due.get(0);
            boolean refused = List.of(refusing).contains(next.channel());
            report(next, refused ? "answered 404" : null, null);
            if (!refused) {
                arrived.add(next.channel() + " " + next.alert().kind());
            }
        }
        return arrived;
    }

    @Test
    void aRuleReplacesTheDefaultOnlyForItsEvents() {
        startWith(JOB, """
                channel ops { fake accept }
                channel pager { fake accept }
                channel quiet { fake accept; default_rule off }
                channel team { fake accept }
                rule hosts { when runner_lost; channels ops quiet }
                rule billing { when job_failed job_recovered; job_key billing:*; channels pager }""");
        run("ffs");
        assertThat(deliver())
                .containsExactly("ops job_failed", "ops job_recovered", "team job_failed", "team job_recovered");
    }

    @Test
    void troubleThatTheDefaultToldOfEndsThoughARuleNamesOtherRecoveries() {
        startWith(JOB, """
                channel pager { fake accept }
                rule billing { when job_failed job_recovered; job_key billing:*; channels pager }""");
        world.trigger("a:b");
        world.pass("11m");
        world.succeed(world.takeOne("r1"));

        assertThat(news()).containsExactly("job_blocked", "job_recovered");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "latest"})
    void eachOutageThatDropsFiresIsToldOfOnce(String catchUp) {
        start("job a:b { every 1 minute; catch_up %s }".formatted(catchUp), "");
        for (int outage = 0; outage < 2; outage++) {
            world.restartAfter("5m");
            assertThat(causes()).singleElement().asString().contains("4 fires planned from", "the server was down");
            world.succeed(world.takeOne("r1"));
            assertThat(news()).containsExactly("job_recovered");
        }
    }

    @Test
    void aFullQueueIsToldOfOnceForEachStretch() {
        start("job a:b { every 10 seconds; max_queue_depth 1; timeout none }", "");
        for (int stretch = 0; stretch < 2; stretch++) {
            // A runner that is too slow: fires start and are dropped in turn.
            for (int slow = 0; slow < 5; slow++) {
                world.pass("30s");
                world.succeed(world.takeOne("r1"));
            }
            assertThat(causes()).singleElement().asString().endsWith("its queue was full (max_queue_depth 1)");
            world.pass("10s");
            world.succeed(world.takeOne("r1"));
            assertThat(news()).containsExactly("job_recovered");
        }
    }

    @Test
    void expiredFiresAreToldOfOnceForEachStretchEvenWhileTheJobIsFailing() {
        start("job a:b { every 1 minute; queue_ttl 20s; retry none { } }", "");
        run("f");
        world.pass("5m");
        world.succeed(world.takeOne("r1"));
        world.pass("5m");

        assertThat(news()).containsExactly("job_failed", "job_blocked", "job_recovered", "job_blocked");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void maintenanceIsBlamedOnlyForAFireThatDoesNotComeAgain(boolean down) {
        start("""
                job a:once { once at 2027-01-04T12:05:00Z; catch_up none }
                job a:often { every 1 minute; catch_up none }""", "");
        world.tell(engine -> engine.setMaintenance(
                new Maintenance(engine.now(), null, null, "upgrade", "ops", engine.now(), false)));
        if (down) {
            world.restartAfter("10m");
        }
        world.pass("10m");

        assertThat(raised()).extracting(delivery -> delivery.alert().title()).containsExactly("a:once missed a fire");
    }

    @Test
    void aFailureIsNewsAfterOtherTrouble() {
        start("job a:b { every 1 minute; catch_up latest; retry none { } }", "");
        world.restartAfter("5m");
        world.fail(world.takeOne("r1"));

        assertThat(news()).containsExactly("job_missed_fire", "job_failed");
    }

    @Test
    void aRunFarLongerThanUsualIsToldOfByDefault() {
        start(JOB, "");
        run("s");
        world.trigger("a:b");
        Execution slow = world.takeOne("r1");
        for (int seconds = 20; seconds <= 600; seconds += 20) {
            world.pass("20s");
            world.poll(World.pollBy("r1").withInflight(List.of(slow.id())));
            assertThat(causes())
                    .isEqualTo(
                            seconds == 300
                                    ? List.of("it has run on 'r1' for 5m, and usually ends within 1s")
                                    : List.of());
        }
        world.succeed(slow);

        assertThat(news()).containsExactly("job_recovered");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "rule r { when job_failed job_recovered; throttle 1h; channels ops }"})
    void aChannelIsToldOnlyOnceTheAlertHasArrived(String rule) {
        start(JOB, rule);
        run("f");
        assertThat(deliver("ops")).isEmpty();
        world.restartAfter("1s");
        run("ffs");

        assertThat(deliver()).containsExactly("ops job_failed", "ops job_recovered");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noRecoveryFollowsAFailureThatNeverArrived(boolean recoveredFirst) {
        start(JOB, "");
        run(recoveredFirst ? "fs" : "f");
        report(due().get(0), "answered 404", null);
        run("s");

        assertThat(deliver()).isEmpty();
    }

    @Test
    void lastingTroubleIsOfferedAgainButDoesNotFloodABrokenChannel() {
        start(JOB, "");
        world.trigger("a:b");
        world.pass("10m");
        assertThat(deliver("ops")).isEmpty();
        world.pass("29m");
        assertThat(due()).isEmpty();
        world.pass("1m");

        assertThat(deliver()).containsExactly("ops job_blocked");
    }

    @Test
    void aBrokenChannelIsReportedOnceThroughTheOthers() {
        startWith(JOB, "channel hook { fake accept }\nchannel ops { fake accept }");
        run("f");
        assertThat(deliver("hook")).containsExactly("ops job_failed", "ops channel_broken");
        world.restartAfter("1m");
        run("f");
        assertThat(deliver("hook")).isEmpty();
        run("f");

        assertThat(deliver()).containsExactly("hook job_failed", "ops channel_back");
    }

    @Test
    void twoBrokenChannelsDoNotKeepReportingEachOther() {
        startWith(JOB, "channel hook { fake accept }\nchannel ops { fake accept }");
        run("f");
        deliver("hook", "ops");

        assertThat(world.documents("alert-delivery")).hasSize(4);
    }

    @Test
    void aSingleFireThatItsJobWasAwayForIsToldOf() {
        String job = "job a:once { once at 2027-01-04T12:05:00Z }";
        String alerts = "\nalerts { channel ops { fake accept } }";
        start(job, "");
        world.reload(alerts);
        world.pass("10m");
        world.reload(job + alerts);
        world.pass("1s");

        assertThat(causes()).singleElement().asString().contains("missing from its file");
    }

    @Test
    void aRunnerThatOnlySeesItsCommandsOutIsLostALeaseAfterItsStop() {
        start(JOB, "rule r { when runner_lost; channels ops }");
        world.trigger("a:b");
        Execution run = world.takeOne("r1");
        for (int i = 0; i < 5; i++) {
            world.tell(engine -> engine.work().seeOut(World.pollBy("r1").withInflight(List.of(run.id()))));
            world.pass("20s");
        }
        assertThat(news()).containsExactly("runner_lost");
    }

    @Test
    void aRecipientWhoMustWaitHoldsBackNoNewsFromTheOthers() {
        start(JOB, "");
        run("fs");
        report(
                due().get(0),
                "452 full",
                Duration.ZERO,
                new Recipient("a", Recipient.Status.DELIVERED, null),
                new Recipient("b", Recipient.Status.PENDING, "452 full"));
        world.restartAfter("1s");
        AlertDelivery recovery = due().get(0);
        assertThat(world.<Set<String>>ask(engine -> alerts(engine).outbox.behind(recovery)))
                .containsExactly("b");
        assertThat(deliver()).containsExactly("ops job_recovered");
        world.pass("2s");
        assertThat(due().get(0).recipients()).hasSize(2);
        assertThat(deliver()).containsExactly("ops job_failed");
        run("s");
        assertThat(deliver()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRetiredJobIsNotBlamedAndKeepsItsTrouble(boolean restarts) {
        String job = "job a:b { every 1 hour; catch_up latest; retry none { } }";
        String alerts = "\nalerts { channel ops { fake accept } }";
        start(job, "");
        run("f");
        world.trigger("a:b");
        world.reload(alerts);
        world.pass("150m");
        if (restarts) {
            world.restartWith(job + alerts);
        } else {
            world.reload(job + alerts);
        }
        world.pass("2m");
        world.take("r1").forEach(world::fail);
        assertThat(news()).containsExactly("job_failed");
        run("s");

        assertThat(news()).containsExactly("job_recovered");
    }

    @Test
    void aSuccessCountsWhileThereIsNoRule() {
        start(JOB, "");
        run("f");
        world.reload(JOB);
        run("s");
        world.reload(JOB + "\nalerts { channel ops { fake accept } }");
        run("f");

        assertThat(news()).containsExactly("job_failed", "job_failed");
    }

    @Test
    void anAlertIsStoredInTheCommitOfItsDeadLetter() {
        start("job a:b { disabled; retry fixed { max_attempts 2; delay 1s; jitter 0 } }", "");
        run("f");
        world.pass("1s");
        Execution last = world.takeOne("r1");
        assertThat(news()).isEmpty();

        int commits = world.disk.commits;
        world.fail(last);
        assertThat(world.disk.commits).isEqualTo(commits + 1);
        world.restartAfter("1s");

        assertThat(due())
                .singleElement()
                .extracting(AlertDelivery::alert)
                .extracting(Alert::executionId, Alert::reason, Alert::attempt)
                .containsExactly(last.id(), "dead_letter", 2);
    }

    @Test
    void aChannelWithNoRuleHearsOnceOfTroubleAndOnceOfItsEnd() {
        start(JOB, "");
        run("sff");
        world.restartAfter("1m");
        run("fssfs");

        assertThat(news()).containsExactly("job_failed", "job_recovered", "job_failed", "job_recovered");
    }

    @Test
    void aBackfillRecoversOnlyByTheTimeThatFailedLast() {
        start(JOB, "");
        world.trigger("a:b");
        Execution last = world.takeOne("r1");
        world.fail(last);
        assertThat(news()).hasSize(1);

        Instant older = last.scheduledFor().minusSeconds(60);
        world.fail(backfill(older));
        world.succeed(backfill(older));
        assertThat(news()).isEmpty();
        world.succeed(backfill(last.scheduledFor()));
        assertThat(raised()).extracting(delivery -> delivery.alert().kind()).containsExactly(Alert.Kind.JOB_RECOVERED);
    }

    private Execution backfill(Instant at) {
        Slots slots = new Slots();
        slots.add(at);
        world.tell(engine -> engine.backfills().start(new Backfill.Order("a:b", at, at, 1, 0, "ada"), slots));
        return world.takeOne("r1");
    }

    @Test
    void aThresholdGivesOneFailureAlertAndOneRecovery() {
        start(JOB, """
                rule failing { when job_failed; min_consecutive 3; channels ops }
                rule fine { when job_recovered; channels ops }""");
        run("fsff");
        assertThat(news()).isEmpty();
        world.restartAfter("1m");
        run("fffs");

        assertThat(news()).containsExactly("job_failed", "job_recovered");
    }

    @ParameterizedTest
    @CsvSource({
        "when job_failed, 2",
        "when job_failed; min_attempts 2, 0",
        "when job_failed; job_key x:*, 0",
        "'when job_failed; job_key \"x:*, a:*\"', 2",
        "when job_failed; dead_letter true, 0",
        "when job_recovered, 1",
        "when job_recovered; min_consecutive 3, 0"
    })
    void aRuleHearsOnlyOfWhatItAsksFor(String rule, int alerts) {
        start(
                "job a:b { disabled; retry none { }; dead_letter { enabled false } }",
                "rule r { %s; channels ops }".formatted(rule));
        run("sffss");

        assertThat(news()).hasSize(alerts);
    }

    @Test
    void aThrottleSurvivesARestartAndHoldsBackNoRecovery() {
        start(JOB, "rule r { when job_failed job_recovered; throttle 1h; channels ops }");
        run("f");
        world.restartAfter("59m");
        run("fs");
        world.restartAfter("1m");
        run("fs");

        assertThat(news())
                .containsExactly("job_failed", "job_failed THROTTLED", "job_recovered", "job_failed", "job_recovered");
    }

    @Test
    void aMutedWindowBeginsAndEndsByItself() {
        start(JOB, "rule r { when job_failed; channels ops }");
        world.tell(engine -> alerts(engine)
                .silences
                .mutes
                .put(new Silence.Mute(
                        engine.newId(),
                        null,
                        "x:*, a:*",
                        World.at("13:00"),
                        World.at("14:00"),
                        null,
                        "ops",
                        engine.now())));
        for (int hour = 0; hour < 3; hour++) {
            run("f");
            world.restartAfter("1h");
        }

        assertThat(news()).containsExactly("job_failed", "job_failed SNOOZED", "job_failed");
    }

    @Test
    void troubleThatOutlastsASnoozeIsToldOfThen() {
        start(JOB, "");
        world.tell(engine -> alerts(engine)
                .silences
                .overrides
                .put(new Silence.RuleOverride(
                        "default", Silence.Mode.SNOOZED, null, World.at("12:30"), null, "ops", engine.now())));
        world.trigger("a:b");
        world.pass("29m");
        assertThat(news()).containsExactly("job_blocked SNOOZED");
        world.pass("10m");
        assertThat(news()).containsExactly("job_blocked");
    }

    @Test
    void anAcknowledgementLastsUntilTheJobRecovers() {
        start(JOB, "rule r { when job_failed job_recovered; channels ops }");
        run("f");
        world.tell(engine -> alerts(engine)
                .silences
                .acknowledgements
                .put(new Silence.Acknowledgement("a:b", World.at("18:00"), null, "ops", engine.now(), 0)));
        run("fsf");

        assertThat(news()).containsExactly("job_failed", "job_failed ACKNOWLEDGED", "job_recovered", "job_failed");
    }

    @Test
    void aJobThatCannotStartSaysWhyAndRecoversOnceItHasCaughtUp() {
        start("job a:b { every 5 minutes; runner { require gpu } }", "");
        world.pass("899s");
        assertThat(news()).isEmpty();
        world.pass("1s");
        assertThat(causes()).containsExactly("it has waited 10m: no runner that is online has the capability gpu");

        world.restartAfter("1s");
        world.pass("2m");
        // The first fire has waited 12 minutes, and the second only 7.
        for (int fire = 0; fire < 2; fire++) {
            assertThat(news()).isEmpty();
            world.succeed(
                    World.executionsOf(world.poll(World.pollBy("r1", "gpu"))).get(0));
        }
        assertThat(news()).containsExactly("job_recovered");
    }

    @ParameterizedTest
    @ValueSource(strings = {"execution_mode ephemeral", "overlap replace", "queue_ttl 30s"})
    void firesThatNeverWaitLongButNeverRunAreNoticed(String directive) {
        start("job a:b { every 1 minute; %s }".formatted(directive), "");
        world.pass("30m");

        assertThat(causes()).singleElement().asString().endsWith("no runner is online");
    }

    @Test
    void maintenanceLeftOnIsToldOfOnceAndBlamedOnNoJob() {
        start(
                JOB,
                "channel quiet { fake accept }\nrule r { when maintenance_active; expected_within 15m; channels ops }");
        UUID waiting = world.trigger("a:b");
        world.tell(engine -> engine.setMaintenance(
                new Maintenance(engine.now(), null, null, "upgrade", "ops", engine.now(), false)));
        world.pass("30m");
        assertThat(world.ask(engine -> engine.obstacle(waiting)).map(Obstacle::sentence))
                .contains("maintenance is on: upgrade");
        world.tell(engine -> engine.setMaintenance(Maintenance.OFF));
        world.pass("1m");

        assertThat(news()).containsExactly("maintenance_active", "maintenance_ended");
    }

    @Test
    void eachRunThatTakesTooLongIsToldOfOnce() {
        start(JOB, "rule r { when job_sla_missed; expected_within 30s; channels ops }");
        for (int round = 0; round < 2; round++) {
            world.trigger("a:b");
            Execution execution = world.takeOne("r1");
            world.pass("40s");
            world.restartAfter("1s");
            world.pass("10s");
            world.succeed(execution);
        }

        assertThat(causes()).hasSize(2).allMatch("it has run on 'r1' for 30s, and should end within 30s"::equals);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "all"})
    void aFireMissedDuringDowntimeIsToldOf(String catchUp) {
        start(
                "job a:b { every day at 13:00 { timezone UTC }; catch_up %s }".formatted(catchUp),
                "rule r { when job_missed_fire; expected_within 10m; channels ops }");
        world.restartAfter("3h");
        world.take("r1").forEach(world::succeed);
        world.pass("5m");

        assertThat(causes()).singleElement().asString().startsWith("it was planned for 2027-01-04T13:00:00Z, 2h");
    }

    @Test
    void aLostRunnerIsToldOfOnceEvenIfTheServerRestartedMeanwhile() {
        start(JOB, "rule r { when runner_lost; channels ops }");
        world.take("r1");
        world.take("r2");
        world.restartAfter("5m");
        for (int i = 0; i < 10; i++) {
            world.pass("20s");
            world.take("r2");
        }
        assertThat(raised()).extracting(delivery -> delivery.alert().title()).containsExactly("Runner r1 is lost");
        world.take("r1");
        world.pass("1s");
        assertThat(news()).containsExactly("runner_back");
    }

    @Test
    void aRunnerThatStopsIsLostOnlyIfItStaysAwayAndWasNotDrained() {
        start(JOB, "rule r { when runner_lost; channels ops }");
        for (String runner : List.of("back", "drained", "gone")) {
            world.take(runner);
            world.tell(engine -> engine.work().seeOut(World.pollBy(runner)));
        }
        world.tell(engine -> engine.work().drain("drained", true));
        for (int i = 0; i < 10; i++) {
            world.pass("20s");
            world.poll(World.pollBy("back").withInstanceId("next"));
        }
        assertThat(raised()).extracting(delivery -> delivery.alert().title()).containsExactly("Runner gone is lost");
    }

    @Test
    void onlyRunsThatWroteSomethingCountAsOutput() {
        start(JOB, "rule r { when job_output; channels ops }");
        run("sf");
        world.trigger("a:b");
        Execution execution = world.takeOne("r1");
        world.tell(engine -> engine.work().noteOutput("client", execution.id(), false));
        world.succeed(execution);

        assertThat(news()).containsExactly("job_output");
    }

    @Test
    void retriesBackOffHonourTheReceiverAndKeepTheirOrder() {
        start(JOB, "");
        run("fs");
        for (String wait : List.of("3s", "6s", "12s", "90s")) {
            AlertDelivery first = due().get(0);
            assertThat(first.alert().kind()).isEqualTo(Alert.Kind.JOB_FAILED);
            report(first, "down", wait.equals("90s") ? Duration.ofSeconds(90) : Duration.ZERO);
            world.pass(Durations.parse(wait).minusMillis(1).toMillis() + "ms");
            assertThat(due()).isEmpty();
            world.pass("1ms");
        }
        report(due().get(0), null, null);

        assertThat(due()).extracting(delivery -> delivery.alert().kind()).containsExactly(Alert.Kind.JOB_RECOVERED);
    }

    @Test
    void deliveriesAreBoundedAndPruned() {
        start(JOB, "rule r { when job_failed; channels ops }");
        run("f".repeat(Outbox.MOST_PENDING_PER_CHANNEL + Outbox.MOST_KEPT_PER_STATE + 10));
        LongSupplier stored = () -> (long) world.documents("alert-delivery").size();
        assertThat(stored.getAsLong()).isEqualTo(Outbox.MOST_PENDING_PER_CHANNEL + Outbox.MOST_KEPT_PER_STATE);

        world.restartAfter("31d");
        world.pass("3m");
        assertThat(stored.getAsLong()).isZero();
    }

    private void restoreAfter(String downtime) {
        world.disk.apply(Batch.EMPTY.withDocuments(List.of(Hold.mark(null, world.wall, "restored"))));
        world.restartAfter(downtime);
    }

    @Test
    void nothingIsRaisedWhileWorkIsHeld() {
        start(
                """
                job a:claimed { disabled; timeout 1m }
                job a:queued { disabled; queue_ttl 5m }
                job a:hourly { every 1 hour }
                job a:outside { every 1 hour; external { grace 1m } }""",
                "rule all { when job_failed job_missed_fire job_blocked runner_lost; expected_within 1m; channels ops }");
        world.trigger("a:claimed");
        world.takeOne("r");
        world.trigger("a:queued");
        restoreAfter("150m");
        world.pass("20m");

        assertThat(news()).isEmpty();
    }

    @Test
    void alertsFromBeforeARestoreWaitAndCanBeDropped() {
        start(JOB, "");
        run("f");
        restoreAfter("1h");
        assertThat(world.ask(engine -> engine.heldWork().list()).alerts()).isOne();
        assertThat(due()).isEmpty();

        world.tell(engine -> engine.heldWork().drop(List.of(), true, "ada"));
        world.tell(engine -> engine.setMaintenance(Maintenance.OFF));
        assertThat(due()).isEmpty();
        assertThat(world.documents("alert-delivery")).isEmpty();
    }

    @Test
    void anIncidentOutlastsARenameAndClosesUnderTheSubjectThatOpenedIt() {
        start(JOB.replace("a:b", "a:old"), "");
        world.trigger("a:old");
        world.fail(world.takeOne("r1"));
        world.restartWith(
                JOB.replace("disabled", "renamed_from a:old; disabled") + "\nalerts { channel ops { fake accept } }");
        run("fsf");
        assertThat(raised())
                .extracting(sent -> sent.alert().kind() + " " + sent.alert().jobKey() + " "
                        + sent.alert().subject())
                .containsExactly("job_failed a:old job:a:old", "job_recovered a:b job:a:old", "job_failed a:b job:a:b");
    }

    @Test
    void successStoresNothingForAlerts() {
        start(JOB, "");
        run("sss");
        world.pass("2m");

        assertThat(world.disk.snapshot().documents())
                .noneMatch(document -> document.key().kind().startsWith("alert"));
    }
}
