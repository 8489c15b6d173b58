package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.Croniq;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.operations.JobSources.SentFile;
import dev.croniq.testing.Client;
import dev.croniq.testing.ClusterFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Two teams, each with a limited key and a folder of its own, on two nodes. */
class SourcesInAClusterTest extends ClusterFixture {
    private static final String JOB = "job %s { disabled; %s runner shell { command run; env { T {env.%s_TOKEN} } } }";

    private Croniq start(Path file, Map<String, String> secrets) {
        Map<String, String> environment = new HashMap<>(ENVIRONMENT);
        environment.putAll(secrets);
        return start(node().croniqfile(file).environment(environment));
    }

    private static String key(Croniq node, String team, String variables) {
        String id = admin(node)
                .post("/v1/api-clients", """
                        {'name': '%1$s', 'scopes': ['jobs:apply', 'jobs:read'], 'job_keys': ['%1$s:*'],
                         'grant': {'runners': ['%1$s-*'], 'env': ['%2$s']}}""".formatted(team, variables))
                .expect(201)
                .get("client_id");
        return admin(node)
                .post("/v1/api-keys", "{'client_id': '%s'}".formatted(id))
                .get("raw_key");
    }

    private static Client as(String key, Croniq node) {
        return Client.at(node.url().getPort()).key(key);
    }

    private static Client.Reply apply(Client team, String source, String jobs) {
        var files = List.of(
                new SentFile("Croniqfile", "import jobs.croniq", Map.of("jobs.croniq", List.of("jobs.croniq"))),
                new SentFile("jobs.croniq", jobs, null));
        return team.send("PUT", "/v1/sources/" + source, Json.write(Map.of("files", files)));
    }

    private static JsonNode take(Croniq node, String runner) {
        String poll = "{'runner_id': '%s', 'capabilities': ['shell-runner'], 'max_inflight': 9, 'wait_ms': 0}";
        return admin(node)
                .post("/v1/work/poll", poll.formatted(runner))
                .expect(200)
                .json()
                .get("work");
    }

    @Test
    void calendarFilesOutlastAFailoverAndExplainNamesTheirEvents() throws IOException {
        String events = """
                BEGIN:VCALENDAR
                BEGIN:VEVENT
                DTSTART;TZID=Tokyo Standard Time:20900102T080000
                DURATION:PT2H
                SUMMARY:%s
                END:VEVENT
                END:VCALENDAR""";
        String jobs = "calendar %1$s { exclude ics a.ics }\njob %1$s:a { oncalendar daily { calendar %1$s } }";
        Path file = Files.writeString(folder.resolve("Croniqfile"), jobs.formatted("ops"));
        Path own = Files.writeString(folder.resolve("a.ics"), events.formatted("Old name"));
        Croniq first = start(file, Map.of());
        Croniq second = start(file, Map.of());
        awaitRole(second, "standby");
        Files.writeString(own, events.formatted("Power cut"));
        admin(first).post("/v1/admin/reload-config", "").expect(200);
        var files = List.of(
                new SentFile("Croniqfile", jobs.formatted("shop"), Map.of("ics a.ics", List.of("a.ics"))),
                new SentFile("a.ics", events.formatted("Stocktaking"), null));
        admin(second)
                .send("PUT", "/v1/sources/shop", Json.write(Map.of("files", files)))
                .expect(200);

        Files.delete(own);
        first.close();
        awaitRole(second, "leader");
        String explain = "/v1/jobs/%s:a/explain?at=2090-01-02T00:00:00Z";
        assertThat(admin(second).get(explain.formatted("ops")).text()).contains("Power cut, by 'exclude ics a.ics'");
        assertThat(admin(second).get(explain.formatted("shop")).text()).contains("Stocktaking");
    }

    @Test
    void twoTeamsDeployRenameAndRollBackAcrossFailoversAndNeitherReachesTheOther() throws IOException {
        Map<String, String> secrets = Map.of("SHOP_TOKEN", "secret-of-shop", "BANK_TOKEN", "secret-of-bank");
        Path file = file("Croniqfile", "ops:a");
        Croniq first = start(file, secrets);
        Croniq second = start(file, Map.of("SHOP_TOKEN", "secret-of-shop"));
        awaitRole(second, "standby");
        String shop = key(first, "shop", "SHOP_*");
        String bank = key(first, "bank", "BANK_*");

        apply(as(shop, second), "shop", JOB.formatted("shop:a", "", "SHOP")).expect(200);
        apply(as(bank, first), "bank", JOB.formatted("bank:a", "", "BANK")).expect(200);
        for (String job : List.of("shop:a", "bank:a")) {
            admin(first).post("/v1/trigger", "{'job_key': '%s'}".formatted(job)).expect(200);
        }
        apply(as(shop, second), "shop", JOB.formatted("shop:b", "renamed_from shop:a;", "SHOP"))
                .expect(200);
        apply(as(bank, second), "bank", JOB.formatted("bank:b", "renamed_from bank:a;", "BANK"))
                .expect(200);

        apply(as(shop, second), "bank", JOB.formatted("shop:c", "", "SHOP")).expect(403);
        apply(as(shop, second), "shop", JOB.formatted("bank:b", "", "SHOP")).expect(403);
        apply(as(shop, second), "shop", JOB.formatted("shop:c", "runner { id bank-1 };", "SHOP"))
                .expect(403);
        assertThat(apply(as(shop, second), "shop", JOB.formatted("shop:c", "", "BANK"))
                        .expect(422)
                        .get("message"))
                .startsWith("jobs.croniq:1:")
                .contains("not granted {env.BANK_TOKEN}");

        patiently()
                .untilAsserted(
                        () -> assertThat(admin(first).get("/v1/attention").text())
                                .contains("\"nodes\"", "it lacks {env.BANK_TOKEN}, which the source 'bank' needs"));

        Files.writeString(file, "job ops:b { disabled }");
        assertThat(admin(second)
                        .post("/v1/admin/reload-config?dry_run=true", "")
                        .expect(200)
                        .json()
                        .at("/plan/changes")
                        .findValuesAsText("action"))
                .containsExactly("add", "remove");

        first.close();
        awaitRole(second, "leader");
        as(shop, second).post("/v1/sources/shop/rollback", "{}").expect(200);
        assertThat(take(second, "bank-1")).isEmpty();
        assertThat(as(bank, second).get("/v1/sources").text())
                .contains("lacks {env.BANK_TOKEN}")
                .doesNotContain("shop");
        assertThat(take(second, "shop-1").toString())
                .contains("shop:a", "secret-of-shop")
                .doesNotContain("bank");

        Croniq third = start(file, secrets);
        second.close();
        awaitRole(third, "leader");
        as(bank, third).post("/v1/sources/bank/rollback", "{}").expect(200);
        assertThat(take(third, "bank-1").toString())
                .contains("bank:a", "secret-of-bank")
                .doesNotContain("shop");
        assertThat(admin(third).get("/v1/jobs").json().findValuesAsText("job_key"))
                .contains("bank:a", "ops:b", "shop:a");
    }

    @Test
    void ofAReloadAndAnApplyThatCrossExactlyOneWins() throws IOException {
        Path file = file("Croniqfile", "ops:a");
        Croniq leader = start(file, Map.of());
        Croniq standby = start(file, Map.of());
        awaitRole(standby, "standby");
        for (int round = 0; round < 10; round++) {
            String job = "job shop:x%d { disabled }".formatted(round);
            Files.writeString(file, job);
            var reload = admin(round % 2 == 0 ? standby : leader).start("POST", "/v1/admin/reload-config", "");
            if (round == 0) {
                // The leader has yet to take the file up.
                reload.join().expect(200);
            }
            int applied = apply(admin(leader), "x" + round, job).status();
            assertThat(List.of(applied, reload.join().status())).containsExactlyInAnyOrder(200, 409);
        }
    }
}
