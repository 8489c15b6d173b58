package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Notes;
import dev.croniq.testing.Api;
import dev.croniq.testing.Client.Reply;
import io.vertx.core.Future;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NotesTest extends TeamsFixture {

    @Test
    void notesFollowARenameAndOutlastARestartAndTheirJob() throws IOException {
        job("shop:old");
        String run = dead("shop:old");
        write(shop, "shop:old", " two\\r\\nlines ").expect(201);
        shop.post("/v1/notes", "{'job_key': 'shop:old', 'execution_id': '%s', 'kind': 'ack'}", run)
                .expect(201);
        admin.post("/v1/jobs/shop:old/rename", "{'new_key': 'shop:new'}").expect(200);
        restart();

        assertThat(admin.get("/v1/notes?job_key=shop:old")).isEmpty();
        assertThat(admin.column("/v1/notes?job_key=shop:new", "body")).containsExactly("", "two\nlines");
        assertHas(
                admin.get("/v1/notes?execution_ids=" + run).get(0),
                "{'job_key': 'shop:new', 'kind': 'ack', 'author_name': 'shop-lead'}");

        admin.delete("/v1/jobs/shop:new").expect(204);
        assertThat(admin.get("/v1/notes?job_key=shop:new")).hasSize(2);
        write(admin, "shop:new", "on a job that is gone").expect(404);
    }

    @Test
    void theInboxTellsEachReaderWhatOthersWroteSinceTheirMark() {
        job("shop:job");
        String run = dead("shop:job");
        shop.post("/v1/notes", "{'job_key': 'shop:job', 'execution_id': '%s', 'body': 'why?'}", run);
        write(admin, "shop:job", "first");

        JsonNode inbox = shop.get("/v1/notes/threads");
        assertHas(inbox.at("/threads/0"), "{'execution': null, 'note_count': 1, 'mine': false, 'unread': true}");
        assertHas(inbox.at("/threads/1"), "{'execution_id': '%s', 'mine': true, 'unread': false}", run);
        assertHas(inbox.at("/threads/1/execution"), "{'state': 'dead'}");
        assertHas(shop.get("/v1/notes/threads?limit=1"), "{'has_more': true}");
        assertThat(shop.get("/v1/notes/threads?mine=1").get("threads")).hasSize(1);
        assertHas(shop.get("/v1/users/me/notes-seen"), "{'seen_at': null, 'unread_threads': 1}");

        String latest = inbox.get("latest_note_at").asText();
        assertThat(shop.get("/v1/notes/threads?unread=1&seen_at=" + latest).get("threads"))
                .isEmpty();
        for (String mark : new String[] {latest, "2001-01-01T00:00:00Z", "2999-01-01T00:00:00Z"}) {
            assertHas(
                    shop.put("/v1/users/me/notes-seen", "{'seen_at': '%s'}", mark)
                            .json(),
                    "{'seen_at': '%s', 'unread_threads': 0}",
                    latest);
        }
        write(admin, "shop:job", "in the same millisecond");
        assertHas(shop.get("/v1/users/me/notes-seen"), "{'unread_threads': 1}");
        assertHas(bank.get("/v1/users/me/notes-seen"), "{'unread_threads': 0}");
    }

    @Test
    void onlyItsAuthorOrAnAdminDeletesANoteAndTheAuditKeepsNoText() {
        job("shop:job");
        job("bank:job");
        Api operator = person("olga", "'role': 'none', 'teams': [{'team': 'shop', 'role': 'operator'}]");
        String leads = write(shop, "shop:job", "hunter2").get("id");

        operator.delete("/v1/notes/" + leads).expect(403);
        bank.delete("/v1/notes/" + leads).expect(404);
        write(bank, "shop:job", "x").expect(403);
        bank.post("/v1/notes", "{'job_key': 'bank:job', 'execution_id': '%s', 'kind': 'ack'}", dead("shop:job"))
                .expect(404);
        for (Api deleter : new Api[] {operator, shop, admin}) {
            deleter.delete("/v1/notes/" + write(operator, "shop:job", "x").get("id"))
                    .expect(204);
        }

        assertThat(shop.column("/v1/notes", "id")).containsExactly(leads);
        assertThat(shop.get("/v1/audit?target_type=note").toString())
                .contains("note.create", "note.delete")
                .doesNotContain("hunter2");
        assertThat(bank.get("/v1/audit?target_type=note")).isEmpty();
    }

    @Test
    void whatPassesALimitIsRefusedWithItsCause() {
        job("shop:job");
        assertThat(write(shop, "shop:job", " ").expect(400).get("field")).isEqualTo("body");
        assertThat(write(shop, "shop:job", "x".repeat(4001)).expect(400).text()).contains("4000");
        assertThat(shop.post(
                                "/v1/notes",
                                "{'job_key': 'shop:x', 'execution_id': '%s', 'kind': 'ack'}",
                                dead("shop:job"))
                        .expect(400)
                        .text())
                .contains("is a run of shop:job");

        String longest = write(shop, "shop:job", "😀".repeat(4000)).expect(201).get("id");
        fill("shop:job", 999, "x");
        assertThat(write(shop, "shop:job", "x").expect(409).text()).contains("1000 notes");
        shop.delete("/v1/notes/" + longest).expect(204);
        write(shop, "shop:job", "x").expect(201);

        job("shop:a");
        job("shop:b");
        fill("shop:a", 1000, "x".repeat(4000));
        fill("shop:b", 999, "x".repeat(4000));
        assertThat(write(shop, "shop:b", "x".repeat(4000)).expect(409).text()).contains("8000000 characters");
    }

    private void fill(String key, int count, String body) {
        Notes notes = croniq.operations().notes();
        Future.all(Stream.generate(() -> notes.create(Caller.SYSTEM, new Notes.NewNote(key, null, null, body)))
                        .limit(count)
                        .toList())
                .await();
    }

    private static Reply write(Api author, String key, String body) {
        return author.post("/v1/notes", "{'job_key': '%s', 'body': '%s'}", key, body);
    }
}
