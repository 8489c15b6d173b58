package dev.croniq.engine;

import static dev.croniq.engine.World.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.engine.flows.Backfill;
import dev.croniq.engine.flows.RequestedRuns;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.store.Cursor;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RenameTest {
    enum Way {
        BY_RELOAD,
        BY_RELOAD_THEN_RESTART,
        WHILE_DOWN,
        AFTER_RETIREMENT,
        AFTER_RETIREMENT_AND_RESTART;

        void apply(World world, String file) {
            if (name().startsWith("AFTER")) {
                world.reload("");
            }
            if (this == WHILE_DOWN || this == AFTER_RETIREMENT_AND_RESTART) {
                world.restartWith(file);
            } else {
                world.reload(file);
            }
            if (this == BY_RELOAD_THEN_RESTART) {
                world.restartAfter("0s");
            }
        }
    }

    private static String old(String body) {
        return "job a:old { " + body + " }\n";
    }

    private static String renamed(String body) {
        return "job a:new { renamed_from a:old; " + body + " }\n";
    }

    @ParameterizedTest
    @EnumSource
    void statePauseRunsKeysAndHistoryGoAlong(Way way) {
        String body = "every 10 minutes; run_on_register; retry none";
        World world = new World(old(body));
        world.fail(world.takeOne("r"));
        world.tell(engine -> engine.catalog().seedState("a:old", Map.of("n", "1")));
        world.tell(engine -> engine.catalog().pause("a:old", "ops", null));
        world.pass("10m");
        world.trigger("a:old");
        Execution running = world.takeOne("r");
        UUID waiting = keyed(world, "a:old").executionId();

        way.apply(world, renamed(body));

        assertThat(world.ask(engine -> engine.job("a:new")).state()).containsEntry("n", "1");
        assertThat(world.ask(engine -> engine.job("a:new")).pause().by()).isEqualTo("ops");
        assertThat(world.<List<?>>ask(engine -> engine.catalog().retired())).isEmpty();
        assertThat(keyed(world, "a:new").executionId()).isEqualTo(waiting);
        assertThat(world.take("other")).as("a job with state runs alone").isEmpty();
        world.succeed(running);
        assertThat(world.takeOne("r")).returns(waiting, Execution::id).returns("a:new", Execution::jobKey);
        assertThat(world.disk.executions.values())
                .extracting(Execution::jobKey)
                .containsExactly("a:new", "a:new", "a:new");
        assertThat(world.disk.skips.values()).extracting(Skip::jobKey).containsExactly("a:new");
        assertThat(world.disk.snapshot().cursors())
                .extracting(Cursor::scheduleId)
                .containsExactly("dsl:a:new");
        assertThat(world.disk.snapshot().documents())
                .noneMatch(document -> document.key().id().contains("a:old"));
        assertThatThrownBy(() -> world.trigger("a:old")).hasMessageContaining("was renamed to 'a:new'");
    }

    @ParameterizedTest
    @EnumSource
    void hashedTimesDoNotMove(Way way) {
        String body = "cron \"H * * * *\" { timezone UTC }; every 1 hour { spread 1h }";
        World unchanged = new World(old(body));
        unchanged.pass("3h");

        World world = new World(old(body));
        world.pass("90m");
        way.apply(world, renamed(body));
        world.pass("30m");
        world.restartWith("job a:new { " + body + " }");
        world.pass("1h");
        assertThat(world.fires()).hasSize(6).isEqualTo(unchanged.fires());
    }

    @Test
    void whatWasMissedWhileDownIsCaughtUpUnderTheNewKey() {
        World world = new World(old("every 10 minutes"));
        world.pass("15m");
        world.wall = at("12:35");
        world.restartWith(renamed("every 10 minutes"));
        assertThat(world.fires()).containsExactly(at("12:10"), at("12:20"), at("12:30"));
    }

    @ParameterizedTest
    @EnumSource
    void aRollbackRenamesBackEvenOverTwoRenames(Way way) {
        String body = "paused; every 1 day; run_on_register";
        World world = new World(old(body));
        world.tell(engine -> engine.catalog().resume("a:old", null));
        UUID waiting = world.trigger("a:old");
        for (String key : List.of("a:new", "a:last", "a:old", "a:last")) {
            String line = key.equals("a:old") ? "" : "renamed_from " + (key.equals("a:new") ? "a:old;" : "a:new;");
            way.apply(world, "job %s { %s %s }".formatted(key, line, body));
            assertThat(world.stored(waiting).jobKey()).isEqualTo(key);
            assertThat(world.ask(engine -> engine.job(key)).pause()).isNull();
            assertThat(world.disk.executions).hasSize(1);
        }
        assertThat(remarks(world))
                .singleElement()
                .asString()
                .contains("start paused")
                .endsWith("a:old");
    }

    @Test
    void theOldKeyMadeAgainIsAnotherJobThoughTheLineStays() {
        World world = new World(old("disabled"));
        UUID first = world.trigger("a:old");
        world.reload(renamed("disabled"));
        world.tell(engine -> engine.catalog().saveJob(Job.named("a:old")));
        UUID second = world.trigger("a:old");
        for (Way way : Way.values()) {
            way.apply(world, renamed("disabled"));
        }
        assertThat(world.stored(first).jobKey()).isEqualTo("a:new");
        assertThat(world.stored(second).jobKey()).isEqualTo("a:old");
        assertThat(remarks(world)).isEmpty();
    }

    @Test
    void aKeyThatIsTakenKeepsItsJobAndSaysSo() {
        World world = new World(old("disabled") + "job a:new { disabled }");
        UUID waiting = world.trigger("a:old");
        world.reload(renamed("disabled"));
        assertThat(world.stored(waiting).jobKey()).isEqualTo("a:old");
        assertThat(remarks(world)).singleElement().asString().contains("'a:old' is not renamed");

        world.tell(engine -> engine.catalog().saveJob(Job.named("a:api")));
        assertThatThrownBy(() -> rename(world, "a:api", "a:new")).hasMessageContaining("there is a job 'a:new'");
        assertThatThrownBy(() -> rename(world, "a:api", "a:old")).hasMessageContaining("there is a retired job");
        assertThatThrownBy(() -> rename(world, "a:new", "a:free")).hasMessageContaining("change it there");
    }

    @Test
    void aFileCannotSwapKeysOrGiveOneJobTwoHeirs() {
        assertThatThrownBy(() -> World.compile(renamed("disabled") + old("renamed_from a:new; disabled")))
                .hasMessageContaining("the job 'a:old' is still defined");
        assertThatThrownBy(() -> World.compile(renamed("disabled") + "job a:b { renamed_from a:old; disabled }"))
                .hasMessageContaining("'a:new' is renamed from 'a:old' too");
        assertThatThrownBy(() -> World.compile("job a:b { renamed_from old; disabled }"))
                .hasMessageContaining("'old' is not a job key");
    }

    @Test
    void theApiSwapsThroughAThirdKeyInOneCommitAndItsStepsFollow() {
        World world = new World("");
        world.tell(engine -> {
            for (String[] job : new String[][] {{"a:x", "10m"}, {"a:y", "disabled"}, {"a:step", "after a:x"}}) {
                engine.catalog().saveJob(Job.named(job[0]));
                engine.catalog()
                        .saveSchedule(ScheduleDefinition.of(engine.newId().toString(), job[0], job[1]));
            }
        });
        UUID ofY = world.trigger("a:y");
        world.succeed(world.takeOne("r"));
        world.wall = at("12:10");
        world.tell(engine -> {
            engine.catalog().rename("a:x", "a:spare");
            engine.catalog().rename("a:y", "a:x");
            engine.catalog().rename("a:spare", "a:y");
        });
        Execution fire = world.takeOne("r");
        assertThat(fire.jobKey()).isEqualTo("a:y");
        world.succeed(fire);
        world.restartAfter("10m");
        assertThat(world.stored(ofY).jobKey()).isEqualTo("a:x");
        assertThat(world.take("r")).extracting(Execution::jobKey).containsExactlyInAnyOrder("a:step", "a:y");
        assertThat(world.<List<String>>ask(engine -> engine.catalog().followers("a:y")))
                .containsExactly("a:step");
    }

    @ParameterizedTest
    @EnumSource
    void aFanInRemembersAndNoStepRunsOnRegister(Way way) {
        String file =
                "job a:y { disabled }\njob a:%s { %s disabled }\njob a:%s { %s after a:%1$s a:y; run_on_register }";
        World world = new World(file.formatted("old", "", "step", ""));
        world.take("r").forEach(world::succeed);
        world.trigger("a:old");
        world.succeed(world.takeOne("r"));
        way.apply(world, file.formatted("new", "renamed_from a:old;", "last", "renamed_from a:step;"));
        world.pass("5s");
        world.trigger("a:y");
        world.succeed(world.takeOne("r"));
        assertThat(world.takeOne("r").jobKey()).isEqualTo("a:last");
    }

    @ParameterizedTest
    @EnumSource
    void aBackfillGoesOn(Way way) {
        World world = new World(old("disabled"));
        var order = new Backfill.Order("a:old", Instant.EPOCH, World.START, 1, 0, "someone");
        world.tell(engine -> engine.backfills().start(order, BackfillsTest.slots(BackfillsTest.hours(3))));
        way.apply(world, renamed("disabled"));
        for (int slot = 0; slot < 3; slot++) {
            world.succeed(world.takeOne("r"));
        }
        assertThat(world.<List<Backfill>>ask(engine -> engine.backfills().of("a:new")))
                .singleElement()
                .returns(3, Backfill::succeeded);
    }

    @ParameterizedTest
    @EnumSource
    void thePingUrlStays(Way way) {
        String body = "every 10 minutes; external";
        World world = new World(old(body));
        String token = world.ask(engine -> engine.heartbeats().token("a:old", "secret"));
        UUID started = world.ask(engine -> engine.heartbeats().start(token));
        way.apply(world, renamed(body));
        UUID finished = world.ask(engine -> engine.heartbeats().finish(token, null));
        assertThat(finished).isEqualTo(started);
    }

    private static void rename(World world, String from, String to) {
        world.tell(engine -> engine.catalog().rename(from, to));
    }

    private static RequestedRuns.Result keyed(World world, String job) {
        return world.trigger(new RequestedRuns.Request(job, Map.of(), Execution.Overrides.NONE, "once", null));
    }

    private static List<String> remarks(World world) {
        return world.events.stream()
                .filter(Event.Remark.class::isInstance)
                .map(event -> ((Event.Remark) event).text())
                .toList();
    }
}
