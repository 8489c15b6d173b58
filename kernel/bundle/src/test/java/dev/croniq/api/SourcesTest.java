package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.testing.Api;
import dev.croniq.testing.Client.Reply;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Croniqfiles that are sent to the server. */
class SourcesTest extends ServerFixture {
    private static final String ALERTS = "alerts { channel ops { fake accept } }\n";
    private static final String SHELL = ", 'capabilities': ['shell-runner'], 'max_inflight': 5";

    private String more = ALERTS;

    @Override
    public String moreCroniqfile() {
        return more;
    }

    private Api team(String name) {
        return client(("'scopes': ['jobs:apply', 'jobs:read'], 'job_keys': ['%1$s:*'], 'grant': {'runners': ['%1$s-*'],"
                        + " 'files': ['%2$s/%1$s-*'], 'channels': ['fake:*', 'email:*@%1$s.example']}")
                .formatted(name, folder));
    }

    private static String files(String text) {
        return "'files': " + Json.write(List.of(Map.of("path", "Croniqfile", "text", text)));
    }

    private static Reply apply(Api as, String source, String text, String more) {
        return as.put("/v1/sources/" + source, "{%s %s}", files(text), more);
    }

    private static JsonNode applied(Api as, String source, String text) {
        return apply(as, source, text, "").expect(200).json();
    }

    private static Reply plan(Api as, String source, String text) {
        return as.post("/v1/sources/" + source + "/plan", "{%s}", files(text));
    }

    private static List<String> changes(JsonNode changes) {
        return changes.valueStream()
                .map(one -> String.join(
                        " ",
                        one.get("action").asText(),
                        one.get("subject").asText(),
                        one.get("name").asText()))
                .toList();
    }

    private static JsonNode change(JsonNode plan, String name) {
        return plan.get("changes")
                .valueStream()
                .filter(one -> one.get("name").asText().equals(name))
                .findAny()
                .orElseThrow();
    }

    private List<String> jobs() {
        return admin.column("/v1/jobs", "job_key");
    }

    @Test
    void theTextIsGivenWholeToThoseWhoMayReadAllOfIt() {
        Api shop = client("'scopes': ['jobs:apply'], 'job_keys': ['shop:*']");
        String plain = "# Ours\njob shop:a { disabled }\n";
        applied(admin, "shop", plain);
        assertThat(shop.get("/v1/sources/shop/text").get("text").asText()).isEqualTo(plain);
        team("bank").ask("/v1/sources/shop/text").expect(404);
        client("'scopes': ['jobs:read']").ask("/v1/sources/shop/text").expect(403);

        for (String text : List.of(
                "job shop:a { disabled; runner shell { command \"echo hush\" } }",
                plain + "alerts { channel own { fake accept } }")) {
            applied(admin, "shop", text);
            assertThat(admin.get("/v1/sources/shop/text").get("text").asText()).isEqualTo(text);
            assertHas(shop.get("/v1/sources/shop/text"), "{'text': null}");
        }
    }

    @Test
    void thePlanTellsOfFieldsFiresRunsAndRunnersAndChangesNothing() {
        applied(admin, "shop", """
                calendar open { exclude annual 01-01 }
                concurrency_group db { max_concurrent 1 }
                job shop:a { every day at 02:00 { timezone UTC }; timeout 1m }
                job shop:b { every day at 04:00 { timezone UTC; calendar open } }
                job shop:old { every 7 hours; description same }
                alerts { rule late { when job_failed; channels ops } }
                """);
        trigger("shop:a");
        trigger("shop:old");
        poll(admin, "r1", ", 'job_keys': ['shop:[none]', 'shop:b', 'shop:gpu']");

        JsonNode plan = plan(admin, "shop", """
                calendar open { exclude annual 03-04 }
                concurrency_group db { max_concurrent 2 }
                job shop:a { every day at 03:00 { timezone UTC }; timeout 1m }
                job shop:b { every day at 04:00 { timezone UTC; calendar open } }
                job shop:new { every 7 hours; description same }
                job shop:gpu { disabled; run_on_register; runner { require gpu } }
                """).expect(200).json();

        assertThat(changes(plan.get("changes")))
                .containsExactlyInAnyOrder(
                        "change job shop:a",
                        "change job shop:b",
                        "add job shop:new",
                        "add job shop:gpu",
                        "remove job shop:old",
                        "change calendar open",
                        "change group db",
                        "remove alert_rule late");
        assertHas(
                change(plan, "shop:a"),
                "{'fields': [{'name': 'schedule', 'from': 'every day at 02:00', 'to': 'every day at 03:00'}]}");
        assertThat(change(plan, "shop:a").at("/next_fires/before/0").asText()).isEqualTo("2031-03-04T02:00:00Z");
        assertThat(change(plan, "shop:a").at("/next_fires/after/0").asText()).isEqualTo("2031-03-04T03:00:00Z");
        assertThat(change(plan, "shop:b").at("/next_fires/after/0").asText()).isEqualTo("2031-03-05T04:00:00Z");
        Map.of(
                        "shop:a",
                        "waiting_runs",
                        "shop:old",
                        "waiting_runs",
                        "shop:new",
                        "likely_rename",
                        "shop:gpu",
                        "runs_at_once")
                .forEach((key, kind) ->
                        assertThat(change(plan, key).findValuesAsText("kind")).containsExactly(kind));
        assertThat(plan.get("unserved").toString())
                .contains("shop:gpu", "capability gpu")
                .doesNotContain("shop:b");
        assertThat(jobs()).contains("shop:old").doesNotContain("shop:new");
        assertHas(admin.get("/v1/jobs/shop:a"), "{'source': 'shop', 'managed_by': 'dsl'}");
        assertHas(admin.get("/v1/jobs/file:report"), "{'source': 'server'}");
    }

    @Test
    void aChainMayCrossSourcesButFormNoCycleAndThePlanSaysWhatARenameCutsOff() {
        applied(admin, "one", "job one:a { every 1h }");
        applied(admin, "two", "job two:a { after one:a }");

        assertThat(plan(admin, "one", "job one:a { after two:a }").expect(422).get("message"))
                .contains("cycle");
        assertThat(plan(admin, "two", "job two:a { after one:x }").expect(422).get("message"))
                .contains("unknown job");
        assertThat(plan(admin, "one", "job one:b { every 1h; renamed_from one:a }")
                        .text())
                .contains("will stop: two:a");
    }

    @Test
    void aPlanIsRefusedOnceEitherSideHasChanged() {
        String text = "job shop:a { every 5m }";
        String id = ", 'plan_id': '%s'".formatted(plan(admin, "shop", text).get("id"));
        assertThat(apply(admin, "shop", "job shop:a { every 6m }", id)
                        .expect(409)
                        .get("error"))
                .isEqualTo("plan_changed");

        pass(Duration.ofHours(1));
        applied(admin, "other", "job other:a { disabled }");
        apply(admin, "shop", text, id).expect(200);
        apply(admin, "shop", text, id).expect(409);
        assertHas(applied(admin, "shop", text), "{'version': 1, 'changes': []}");
    }

    @Test
    void aClashIsRefusedFromEitherSideAndNamesTheOwner() throws IOException {
        applied(admin, "shop", "concurrency_group db { max_concurrent 1 }\njob shop:a { disabled }");
        Map.of(
                        "job shop:a { disabled }", "the source 'shop'",
                        "concurrency_group db { max_concurrent 9 }", "the source 'shop'",
                        "job file:report { disabled }", "the server's own",
                        "calendar closed-at-christmas { exclude annual 01-01 }", "the server's own",
                        "alerts { channel ops { fake accept } }", "the server's own")
                .forEach((text, owner) -> assertThat(apply(admin, "bank", "job bank:a { disabled }\n" + text, "")
                                .expect(409)
                                .get("message"))
                        .contains("Croniqfile:2:", owner));
        assertThat(jobs()).doesNotContain("bank:a");

        Files.writeString(folder.resolve("Croniqfile"), "job shop:a { every 1m }");
        assertThat(admin.post("/v1/admin/reload-config", "").expect(409).get("message"))
                .contains("the source 'shop'");
        more = "job shop:a { every 1m }";
        assertThatThrownBy(this::restart).hasMessageContaining("the source 'shop'");
        more = "";
        start();
        assertThat(jobs()).contains("shop:a");
    }

    @Test
    void aLimitedKeyGainsNothing() throws IOException {
        Files.writeString(folder.resolve("bank-token"), "the-banks-secret");
        applied(team("bank"), "bank", "concurrency_group ledger { max_concurrent 1 }\njob bank:a { disabled }");
        admin.post("/v1/calendars", "{'name': 'shared', 'rules': 'exclude annual 12-24'}")
                .expect(201);
        job("bank:api");
        admin.post("/v1/schedules", "{'job_key': 'bank:api', 'cron_expression': '1h', 'calendar': 'shared'}")
                .expect(201);
        Api shop = team("shop");
        String reads = "job shop:a { disabled; runner exec { args x %s } }";

        for (String text : List.of(
                "job bank:b { disabled }",
                "job shop:a { after bank:a }",
                "job shop:a { disabled; renamed_from bank:a }",
                "job shop:a { disabled; concurrency_group ledger }",
                "job shop:a { disabled; runner { id bank-1 } }",
                "job shop:a { disabled; runner { id bank-1 }; runner http { url \"http://127.0.0.1/\" } }",
                reads.formatted("{env.TOKEN}"),
                reads.formatted("{$TOKEN:x}"),
                reads.formatted("{file.%s/bank-token}".formatted(folder)),
                reads.formatted("{file.%s/shop-x/../bank-token}".formatted(folder)),
                reads.formatted("{file.bank-token}"),
                "import \"%s/Croniqfile\"".formatted(folder),
                "calendar shared { exclude annual 01-01 }",
                "server { execution_retention 1d }",
                "alerts { rule r { when job_failed; channels ops } }",
                "alerts { channel c { email \"a@bank.example, b@shop.example\" } }",
                "alerts { channel c { shell \"true\" } }",
                "alerts { channel c { fake accept }; rule r { when runner_lost; channels c } }",
                "alerts { channel c { fake accept }; rule default { when job_failed; channels c } }")) {
            Reply reply = apply(shop, "shop", text, ", 'adopt': true");
            assertThat(reply.status()).as(text).isIn(403, 409, 422);
            assertThat(reply.text()).contains("Croniqfile:1:").doesNotContain(SECRET, "the-banks-secret");
        }
        apply(shop, "bank", "job shop:a { disabled }", "").expect(403);
        shop.ask("/v1/sources/bank/diff").expect(404);
        shop.post("/v1/sources/bank/rollback", "{}").expect(404);
        shop.delete("/v1/sources/bank").expect(404);
        plan(shop, "server", "job shop:a { disabled }").expect(400);
        apply(client("'scopes': ['jobs:apply']"), "shop", reads.formatted("y"), "")
                .expect(403);
        apply(admin, "shop", reads.formatted("{env.CRONIQ_API_KEY}"), "").expect(422);
        assertThat(shop.get("/v1/sources")).isEmpty();
        applied(shop, "shop", "job shop:a { every 1h { calendar shared } }");
    }

    @Test
    void aKeyThatAnotherTeamsJobOnceHadDoesNotBringThatJob() {
        applied(admin, "all", "job shop:x { disabled }");
        applied(admin, "all", "job bank:x { disabled; renamed_from shop:x }");
        admin.delete("/v1/sources/all").expect(200);
        assertThat(changes(
                        applied(team("shop"), "shop", "job shop:x { disabled }").get("changes")))
                .containsExactly("add job shop:x");
        assertThat(admin.ask("/v1/jobs/bank:x").get("error")).isEqualTo("job_retired");
    }

    @Test
    void noPlanShowsTheValueOfAPlaceholderWhereverItStands() throws IOException {
        Path clue = Files.writeString(folder.resolve("value"), "long:clue");
        for (String text : List.of(
                "job @ { disabled }",
                "calendar @ { exclude annual 01-01 }",
                "job a:b { disabled; runner { require @ } }",
                "job a:b { disabled; tags x @; metadata { t @ } }",
                "job a:b { disabled; runner shell { command x; workdir @ } }",
                "job a:b { every @ }",
                "job a:b { after @ }")) {
            assertThat(plan(admin, "shop", text.replace("@", "{file." + clue + "}"))
                            .text())
                    .as(text)
                    .contains("***")
                    .doesNotContain("long:clue");
        }
    }

    @Test
    void aSourcesRulesHearOnlyOfItsOwnJobs() {
        String text = """
                job shop:a { disabled; retry none }
                alerts {
                  channel all { fake accept }
                  channel ruled { fake accept }
                  rule r { when job_failed; job_key "*"; channels ruled }
                }""";
        applied(team("shop"), "shop", text);
        job("bank:a");
        dead("bank:a");
        dead("shop:a");

        assertThat(admin.get("/v1/alerts/deliveries")
                        .valueStream()
                        .map(one -> one.findValue("job_key").asText() + " "
                                + one.findValue("channel_name").asText()))
                .containsExactlyInAnyOrder("bank:a ops", "shop:a ops", "shop:a all", "shop:a ruled");
        assertThat(admin.get("/v1/alerts/deliveries?since=" + START)).hasSize(4);
        assertThat(admin.get("/v1/alerts/deliveries?since=" + now.plusSeconds(1)))
                .isEmpty();
    }

    @Test
    void aRollbackRenamesBackAndUndoesADeleteAndTheHistorySaysWho() throws IOException {
        Api shop = team("shop");
        apply(shop, "shop", "job shop:a { every 1h }", ", 'commit': 'abc123'").expect(200);
        admin.post("/v1/jobs/shop:a/deactivate", "").expect(200);
        assertThat(changes(applied(shop, "shop", "job shop:b { every 2h; renamed_from shop:a }")
                        .get("changes")))
                .containsExactly("rename job shop:b");
        applied(shop, "shop", "job shop:c { every 2h; renamed_from shop:b }");
        restart();
        shop = team("shop");
        assertHas(shop.get("/v1/sources/shop/diff?from=1").get(0), "{'name': 'shop:c', 'renamed_from': 'shop:a'}");

        JsonNode back = shop.post("/v1/sources/shop/rollback", "{'version': 1}")
                .expect(200)
                .json();
        assertHas(back.at("/changes/0"), "{'name': 'shop:a', 'action': 'rename', 'renamed_from': 'shop:c'}");
        shop.delete("/v1/sources/shop").expect(200);
        assertThat(jobs()).containsExactly("file:report");
        apply(team("bank"), "shop", "job bank:a { disabled }", "").expect(403);
        shop.post("/v1/sources/shop/rollback", "{}").expect(200);

        assertHas(admin.get("/v1/jobs/shop:a"), "{'is_active': false}");
        assertThat(shop.column("/v1/sources/shop/versions", "cause"))
                .containsExactly("rollback", "delete", "rollback", "apply", "apply", "apply");
        assertHas(shop.get("/v1/sources/shop/versions").get(0), "{'restored': 4, 'commit': 'abc123'}");
        assertThat(admin.column("/v1/audit?target_type=source", "action")).hasSize(6);
    }

    @Test
    void aRollbackGivesNoMoreThanTheCallerHasNowAndAnAdminLeavesATeamOnItsRunners() {
        Api shop = team("shop");
        applied(admin, "shop", "job shop:a { disabled; runner shell { command x; env { KEY \"of the admin\" } } }");
        applied(shop, "shop", "job shop:a { disabled; runner shell { command y } }");
        assertThat(shop.get("/v1/sources/shop/diff").toString())
                .contains("command.env.KEY")
                .doesNotContain("of the admin");
        shop.post("/v1/sources/shop/rollback", "{}").expect(403);

        applied(
                admin,
                "shop",
                "job shop:a { disabled; runner shell { command z } }\njob shop:b { disabled; runner shell { command z } }");
        trigger("shop:a");
        trigger("shop:b");
        assertHas(admin.get("/v1/jobs/shop:b"), "{'granted_runners': ['shop-*']}");
        assertThat(poll(admin, "bank-1", SHELL)).isEmpty();
        assertThat(poll(admin, "shop-1", SHELL)).hasSize(2);
    }

    @Test
    void withoutASecretOnlyItsJobsWaitAndSaySoUntilItIsBack() throws IOException {
        Path secret = Files.writeString(folder.resolve("shop-token"), "first-secret");
        Path plain = Files.writeString(folder.resolve("shop-text"), "as it was applied");
        JsonNode plan = applied(team("shop"), "shop", """
                job shop:a { every 1h; runner shell { command a; env { T {file.%s} } } }
                job shop:b { every 1h; description {file.%s}; runner shell { command b } }
                """.formatted(secret, plain));
        assertThat(plan.toString()).doesNotContain("first-secret", "as it was applied");
        stop();
        StringBuilder stored = new StringBuilder();
        try (var files = Files.newDirectoryStream(folder.resolve("data"), "croniq.db*")) {
            for (Path file : files) {
                stored.append(Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        }
        assertThat(stored).contains("shop-token").doesNotContain("first-secret");
        Files.delete(secret);
        Files.delete(plain);
        Instant restarted = START.plusSeconds(60);
        now = restarted;
        start();
        assertThat(admin.column("/v1/attention", "id")).contains("missing_secrets");
        pass(Duration.ofHours(1));

        assertThat(poll(admin, "shop-1", SHELL).findValuesAsText("job_key")).containsExactly("shop:b");
        assertHas(admin.get("/v1/jobs/shop:b"), "{'description': 'as it was applied'}");
        assertThat(admin.get("/v1/sources").toString()).contains("lacks {file." + secret);
        assertThat(admin.column("/v1/attention", "id")).contains("source_problems");
        assertHas(admin.get("/v1/attention").get(0), "{'id': 'missing_secrets'}");
        assertHas(admin.get("/v1/attention").at("/0/cases/0"), "{'job_key': 'shop:a', 'since': '%s'}", restarted);
        assertThat(admin.get("/v1/jobs/shop:a/explain").get("next_step").asText())
                .contains("Give every node the value");

        Files.writeString(secret, "second-secret");
        await().until(() -> poll(admin, "shop-2", SHELL).toString().contains("second-secret"));
        assertThat(admin.get("/v1/jobs/shop:a").toString()).doesNotContain("second-secret");
        Files.delete(secret);
        assertThat(admin.get("/v1/sources").toString()).contains("can no longer be read");
    }

    @Test
    void anExportMovesJobsFromTheDashboardIntoASourceAsTheyAre() throws IOException {
        admin.post("/v1/calendars", "{'name': 'days', 'rules': 'exclude annual 12-24'}")
                .expect(201);
        admin.post(
                        "/v1/jobs",
                        "{'job_key': 'shop:a', 'timeout': '7m', 'tags': ['x'], 'command': {'kind': 'shell', 'command': 'ls'}}")
                .expect(201);
        job("shop:b");
        for (String schedule : List.of("'1h'", "'0 3 * * *', 'calendar': 'days', 'timezone': 'Europe/Vienna'")) {
            admin.post("/v1/schedules", "{'job_key': 'shop:a', 'cron_expression': %s}", schedule)
                    .expect(201);
        }
        admin.post("/v1/jobs/shop:a/deactivate", "").expect(200);
        trigger("shop:b");
        String text =
                admin.get("/v1/croniqfile/export?job_key=shop:*").get("text").asText();

        assertThat(apply(admin, "shop", text, "").expect(409).text()).contains("--adopt");
        JsonNode plan =
                apply(admin, "shop", text, ", 'adopt': true").expect(200).json();
        assertThat(changes(plan.get("changes")))
                .containsExactly("adopt job shop:a", "adopt job shop:b", "adopt calendar days");
        assertThat(plan.findValues("fields")).allMatch(JsonNode::isEmpty);
        assertThat(plan.findValues("next_fires")).allMatch(JsonNode::isNull);
        restart();
        assertHas(admin.get("/v1/jobs/shop:a"), "{'managed_by': 'dsl', 'is_active': false}");
        assertHas(admin.get("/v1/jobs/shop:b"), "{'queued': 1}");
        assertThat(admin.put("/v1/jobs/shop:b", "{'timeout': '1m'}").expect(409).get("message"))
                .contains("source 'shop'");
        admin.delete("/v1/sources/shop").expect(200);
        assertThat(jobs()).containsExactly("file:report");
    }

    @Test
    void aRenamedFromThatDoesNothingIsAWarningInBothPlans() throws IOException {
        String job = "job %s:w2 { disabled; renamed_from %1$s:%s }";
        applied(admin, "shop", "job shop:w1 { disabled }");
        assertThat(applied(admin, "shop", job.formatted("shop", "wl"))
                        .get("warnings")
                        .toString())
                .contains("no job 'shop:wl'", "starts as a new job");
        assertThat(applied(admin, "shop", job.formatted("shop", "wl")).get("warnings"))
                .isEmpty();
        assertThat(applied(admin, "shop", job.formatted("shop", "w1"))
                        .get("warnings")
                        .toString())
                .contains("'shop:w1' is not renamed", "delete-job");
        assertThat(applied(admin, "other", "job other:a { disabled }").get("warnings"))
                .isEmpty();

        Map<String, String> warnings =
                Map.of("reprot", "no job 'file:reprot'", "report", "'file:report' is not renamed");
        for (String old : List.of("reprot", "report")) {
            Files.writeString(folder.resolve("Croniqfile"), job.formatted("file", old));
            assertThat(admin.post("/v1/admin/reload-config", "")
                            .expect(200)
                            .json()
                            .at("/plan/warnings"))
                    .singleElement()
                    .asString()
                    .contains(warnings.get(old));
        }
    }

    @Test
    void aRollbackThatIsRepeatedDoesNotBringTheFaultBack() {
        applied(admin, "shop", "job shop:a { every 1h }");
        assertThat(admin.post("/v1/sources/shop/rollback", "{}").expect(409).get("message"))
                .contains("no earlier version", "sources delete shop");
        applied(admin, "shop", "job shop:a { every 1s }");
        admin.post("/v1/sources/shop/rollback", "{}").expect(200);
        assertThat(admin.post("/v1/sources/shop/rollback", "{}").expect(409).get("message"))
                .contains("back to version 1 already", "croniq sources rollback shop VERSION");
        assertHas(admin.post("/v1/sources/shop/rollback", "{'version': 1}").json(), "{'version': 3, 'changes': []}");
        assertHas(admin.post("/v1/sources/shop/rollback", "{'version': 2}").json(), "{'version': 4}");
    }

    @Test
    void aRollbackNeverGivesAnOldDefinitionToAnotherJobWithItsKey() {
        String first = "job shop:a { every 1h }";
        applied(admin, "shop", first);
        applied(admin, "shop", "job shop:b { every 1h; renamed_from shop:a }");
        applied(admin, "shop", "job shop:b { every 1h }\njob shop:a { every 5m }");
        assertThat(admin.post("/v1/sources/shop/rollback", "{'version': 1}")
                        .expect(409)
                        .get("message"))
                .contains("is now 'shop:b'", "croniq delete-job shop:a");
        assertThat(plan(admin, "shop", first).text()).contains("'shop:b' is retired with its history");

        applied(admin, "shop", "job shop:b { every 1h }");
        admin.post("/v1/sources/shop/rollback", "{'version': 1}").expect(409);
        admin.delete("/v1/jobs/shop:a").expect(204);
        assertThat(changes(admin.post("/v1/sources/shop/rollback", "{'version': 1}")
                        .json()
                        .get("changes")))
                .containsExactly("rename job shop:a");
    }

    @Test
    void aPlanSaysThatAHiddenValueWasNotComparedAndConfirmsNoGuess() {
        admin.post(
                        "/v1/jobs",
                        "{'job_key': 'shop:a', 'command': {'kind': 'shell', 'command': 'x', 'env': {'P': 'right'}}}")
                .expect(201);
        Api shop = team("shop");
        List<JsonNode> changes = Stream.of("right", "wrong")
                .map("job shop:a { disabled; runner shell { command x; env { P %s } } }"::formatted)
                .map(text -> apply(shop, "shop", text, ", 'adopt': true, 'dry_run': true")
                        .expect(200)
                        .json()
                        .get("changes"))
                .toList();
        assertThat(changes.get(0).toString())
                .isEqualTo(changes.get(1).toString())
                .contains("hidden from you, and was not compared");
    }

    @Test
    void aTeamThatUsesAnothersCalendarCannotBlockItAndHearsWhenItGoes() {
        Api bank = team("bank");
        Api shop = team("shop");
        String calendars = "calendar bank:days { exclude annual %1$s }\ncalendar plain { exclude annual %1$s }";
        applied(bank, "bank", calendars.formatted("01-01"));
        applied(shop, "shop", "job shop:a { every 1h { calendar bank:days }; every 7h { calendar plain } }");
        assertThat(applied(bank, "bank", calendars.formatted("01-02")).toString())
                .contains("jobs of others use the calendar 'bank:days'")
                .doesNotContain("shop");
        assertThat(bank.delete("/v1/sources/bank").expect(200).text()).contains("will stop firing");
        assertThat(shop.column("/v1/sources", "problem"))
                .singleElement()
                .asString()
                .contains("'shop:a' cannot fire", "bank:days");
        assertThat(admin.column("/v1/attention", "id")).contains("source_problems");

        Api editor = client("'scopes': ['calendars:write'], 'job_keys': ['bank:*']");
        String id = editor.post("/v1/calendars", "{'name': 'bank:days', 'rules': 'exclude annual 12-24'}")
                .expect(201)
                .get("calendar_id");
        assertThat(editor.delete("/v1/calendars/" + id).expect(409).text()).doesNotContain("shop");
        editor.delete("/v1/calendars/" + id + "?force=true").expect(204);

        bank.post("/v1/sources/bank/rollback", "{}").expect(200);
        assertThat(admin.column("/v1/attention", "id")).doesNotContain("source_problems");
    }

    @Test
    void aTeamSeesItsJobAsItWroteItAndWhatIsLeftOut() throws IOException {
        Path secret = Files.writeString(folder.resolve("shop-token"), "first-secret");
        Api shop = team("shop");
        applied(shop, "shop", """
                calendar shop:days { exclude annual 01-01 }
                job shop:a { disabled }
                job shop:b {
                  after shop:a
                  every day at 03:00 { calendar shop:days; if_closed next }
                  runner shell { command b; env { T {file.%s} } }
                }
                """.formatted(secret));
        JsonNode export = shop.get("/v1/croniqfile/export?job_key=shop:b");
        assertThat(export.get("text").asText()).contains("T {file." + secret + "}");
        assertThat(export.get("notes").valueStream().map(JsonNode::asText))
                .containsExactly(
                        "the calendar 'shop:days' is left out, since it takes the scope calendars:read",
                        "the job 'shop:a' is followed, and is no part of this text");
        assertThat(client("'scopes': ['jobs:read']")
                        .get("/v1/croniqfile/export")
                        .toString())
                .doesNotContain("shop-token");
    }

    @Test
    void aReloadHasTheSamePlanAndLeavesSourcesAlone() throws IOException {
        applied(admin, "shop", "job shop:a { every 1h }");
        Path file = folder.resolve("Croniqfile");
        Files.writeString(file, Files.readString(file).replace(ALERTS, "server { execution_retention 9d }\n"));

        JsonNode dry = admin.post("/v1/admin/reload-config?dry_run=true", "")
                .expect(200)
                .json();
        assertThat(dry.get("file").asText()).isEqualTo(file.toString());
        assertThat(changes(dry.at("/plan/changes")))
                .containsExactly("remove channel ops", "remove alert_rule default", "change settings server");
        admin.post("/v1/admin/reload-config", "{'plan_id': 'another'}").expect(409);
        admin.post("/v1/admin/reload-config", "{'plan_id': %s}", dry.at("/plan/id"))
                .expect(200);
        assertThat(jobs()).containsExactly("file:report", "shop:a");
    }
}
