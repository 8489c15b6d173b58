package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.testing.Api;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Who changed what of a job, wherever it is defined. */
class RevisionsTest extends ServerFixture {
    private String more = "";

    @Override
    public String moreCroniqfile() {
        return more;
    }

    private static JsonNode revisions(Api as, String key) {
        return as.get("/v1/jobs/" + key + "/revisions").get("revisions");
    }

    private List<String> actions(String key) {
        return revisions(admin, key).findValuesAsText("action");
    }

    @Test
    void eachCallThatChangesAJobIsOneRevisionWhichFollowsItsRenameAndOutlivesIt() {
        Api ana = client("'scopes': ['jobs:read', 'jobs:write', 'schedules:write']");
        ana.post("/v1/jobs", "{'job_key': 'a:b', 'timeout': '1m'}").expect(201);
        admin.put("/v1/jobs/a:b", "{'timeout': '2m'}").expect(200);
        admin.put("/v1/jobs/a:b", "{'timeout': '2m'}").expect(200);
        admin.post("/v1/jobs/a:b/deactivate", "").expect(200);
        String calendar = admin.post("/v1/calendars", "{'name': 'days', 'rules': 'exclude annual 12-25'}")
                .get("calendar_id");
        admin.post("/v1/schedules", "{'job_key': 'a:b', 'cron_expression': '1h', 'calendar': 'days'}");
        admin.put("/v1/calendars/" + calendar, "{'rules': 'exclude annual 12-26'}");
        admin.post("/v1/jobs/a:b/rename", "{'new_key': 'a:c'}").expect(200);
        admin.delete("/v1/jobs/a:c").expect(204);

        assertThat(actions("a:c"))
                .containsExactly(
                        "job.delete", "job.rename", "calendar.update", "schedule.create", "job.update", "job.create");
        JsonNode all = revisions(admin, "a:c");
        assertThat(all.get(0).get("after").asText()).isEmpty();
        assertThat(all.get(4).get("before").asText()).isEqualTo("job a:b {\n  disabled\n  timeout 1m\n}\n");
        assertThat(all.get(4).get("after").asText()).isEqualTo("job a:b {\n  disabled\n  timeout 2m\n}\n");
        assertThat(all.get(5).get("before").asText()).isEmpty();
        assertThat(all.get(5).get("by").asText())
                .isEqualTo(admin.column("/v1/audit?action=job.create", "actor_name")
                        .get(0))
                .isNotEqualTo(all.get(4).get("by").asText());
        assertThat(revisions(ana, "a:c").toString()).doesNotContain("12-25", "calendar.update");

        JsonNode first = admin.get("/v1/jobs/a:c/revisions?limit=4");
        JsonNode rest = admin.get(
                "/v1/jobs/a:c/revisions?limit=4&until_id=" + first.get("next").asText());
        assertThat(rest.get("revisions")).containsExactly(all.get(4), all.get(5));
        assertThat(rest.get("next").isNull()).isTrue();
        admin.ask("/v1/jobs/no:such/revisions").expect(404);
    }

    @Test
    void jobsOfTheFileOfSourcesAndInCodeHaveThemTooAndARestartAddsNone() throws IOException {
        for (String timeout : List.of("1m", "2m")) {
            String text = "job %s { every 1 hour; timeout " + timeout + " }";
            var files = List.of(Map.of("path", "Croniqfile", "text", text.formatted("in:source")));
            admin.send("PUT", "/v1/sources/shop", Json.write(Map.of("files", files)))
                    .expect(200);
            admin.post(
                    "/v1/jobs/register",
                    "{'job_key': 'in:code', 'schedule': '1h', 'timeout': '%s', 'application': 'shop', 'version': '1'}",
                    timeout);
            more = text.formatted("in:file");
            pass(Duration.ofSeconds(2));
            restart();
        }
        pass(Duration.ofSeconds(2));
        Path file = folder.resolve("Croniqfile");
        Files.writeString(file, Files.readString(file).replace("timeout 2m", "timeout 3m"));
        admin.post("/v1/admin/reload-config", "").expect(200);

        assertThat(actions("in:source")).containsExactly("source.apply", "source.apply");
        assertThat(actions("in:code")).containsExactly("job.register", "job.register");
        assertThat(actions("in:file")).containsExactly("config.reload", "null", "null");
        assertHas(revisions(admin, "in:source").get(0), "{'source': 'shop'}");
        assertThat(revisions(admin, "in:file").get(0).get("after").asText()).contains("timeout 3m");
    }

    @Test
    void aSecretIsNotKeptButItsChangeIsTold() {
        String job = "{'job_key': 'a:b', 'metadata': {'t': '%s'}, 'command': {'kind': 'shell',"
                + " 'command': 'curl -u bob:hunter22 x', 'env': {'PASS': '%s'}}}";
        admin.post("/v1/jobs", job, SECRET, "first-pass").expect(201);
        admin.post("/v1/jobs", job, SECRET, "other-pass").expect(201);

        assertThat(revisions(admin, "a:b").findValuesAsText("hidden_change")).containsExactly("true", "false");
        assertThat(revisions(admin, "a:b").toString() + revisions(admin, "file:report"))
                .contains("curl -u bob:*** x")
                .doesNotContain(SECRET, "hunter22", "-pass");
    }
}
