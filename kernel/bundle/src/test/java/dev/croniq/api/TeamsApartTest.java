package dev.croniq.api;

import static dev.croniq.testing.Reference.API;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.croniq.plugin.operations.Declaration;
import dev.croniq.testing.Api;
import dev.croniq.testing.Client.Reply;
import dev.croniq.testing.Reference.Entry;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Walks every operation, so that a new one is tested by being declared. The clock stands still throughout. */
class TeamsApartTest extends TeamsFixture {
    /** What paths there name is the caller's own, or nobody's. */
    private static final Set<String> NO_TEAMS =
            Set.of("/v1/users/me/tokens", "/v1/users/me/sign-ins", "/v1/trusted-issuers", "/v1/invitations");

    /** A source's name is taken for all, and the runner protocol tells a lost lease from an unknown id. */
    private static final Set<String> TELL_OF_A_NAME =
            Set.of("PUT /v1/sources/{name}", "POST /v1/sources/{name}/plan", "POST /v1/work/{execution_id}/events");

    @Override
    public String moreCroniqfile() {
        return "alerts { channel ops { fake accept } }";
    }

    @Test
    void everyOperationSaysHowItTreatsALimitedCaller() {
        assertThat(croniq.operations().declarations())
                .filteredOn(one -> one.api().jobs().name().equals("NAMED")
                        && !one.api().scope().equals("none"))
                .filteredOn(one -> Arrays.stream(one.request().getRecordComponents())
                        .noneMatch(part -> part.getName().equals("jobKey")))
                .extracting(Declaration::name)
                .as("these refuse every member of a team; declare jobs = ALL if that is meant")
                .isEmpty();
    }

    @Test
    void nothingThatOneTeamDoesChangesAnyAnswerToTheOther() {
        Map<String, String> own = work(shop, "shop");
        Api viewer = person("viewer", "'role': 'viewer', 'job_keys': ['shop:*']");
        Api reader = key(
                shop,
                "reader",
                "'scopes': ['jobs:read', 'executions:read', 'runners:read', 'alerts:read', 'audit:read']");
        List<Api> callers = List.of(shop, viewer, reader);
        callers.forEach(caller -> answers(caller, own));
        var before = callers.stream().map(caller -> answers(caller, own)).toList();
        assertThat(before.get(0).values())
                .filteredOn(text -> text.contains("shop:job"))
                .hasSizeGreaterThan(20);

        work(bank, "bank");

        SoftAssertions softly = new SoftAssertions();
        for (int i = 0; i < callers.size(); i++) {
            Map<String, String> earlier = before.get(i);
            answers(callers.get(i), own)
                    .forEach((path, text) -> softly.assertThat(text)
                            .as(path)
                            .isEqualTo(earlier.get(path))
                            .doesNotContain("bank", "file:report"));
        }
        softly.assertAll();
    }

    @Test
    void theOtherTeamsThingsAreAnsweredAsIfThereWereNoneAndStayAsTheyAre() {
        Map<String, String> theirs = work(bank, "bank");
        answers(bank, theirs);
        var before = answers(bank, theirs);
        SoftAssertions softly = new SoftAssertions();
        for (Entry entry : operations().toList()) {
            String real = entry.path().contains("{") ? subject(entry, theirs) : "bank:job";
            String unreal = real.matches("[0-9a-f-]{36}") ? UUID.randomUUID().toString() : real + "x";
            if (entry.path().contains("{") || entry.body().path("example").has("job_key")) {
                Reply refused = call(entry, real);
                if (TELL_OF_A_NAME.contains(entry.toString())) {
                    softly.assertThat(refused.status()).as(entry.toString()).isEqualTo(403);
                    softly.assertThat(refused.text()).as(entry.toString()).doesNotContain("bank:");
                } else {
                    Reply missed = call(entry, unreal);
                    softly.assertThat(refused.status() + refused.text())
                            .as(entry.toString())
                            .isEqualTo(missed.status() + missed.text().replace(unreal, real));
                }
            }
        }
        softly.assertAll();
        assertThat(answers(bank, theirs)).isEqualTo(before);
    }

    @Test
    void aStreamTellsOfTheTeamsOwnJobsAlone() {
        try (Api.Feed feed = shop.stream("/v1/scheduler/events")) {
            feed.next();
            work(bank, "bank");
            shop.post("/v1/jobs", "{'job_key': 'shop:job'}").expect(201);
            shop.post("/v1/trigger", "{'job_key': 'shop:job'}").expect(200);

            assertThat(feed.next().data().toString()).contains("shop:job");
        }
    }

    /** Makes one of everything, and gives their ids by the start of their paths. */
    private Map<String, String> work(Api lead, String team) {
        String job = team + ":job";
        String runnerId = team + "-1";
        Map<String, String> made = new HashMap<>(Map.of(
                "/v1/jobs", job,
                "/v1/teams", team,
                "/v1/runners", runnerId,
                "/v1/sources", team,
                "/v1/alerts/channels", "chat@" + team,
                "/v1/alerts/rules", "default@" + team));
        lead.put("/v1/teams/" + team + "/channels/chat", "{'definition': 'fake accept'}")
                .expect(200);
        made.put(
                "/v1/calendars",
                lead.post("/v1/calendars", "{'name': '%s:days', 'rules': 'exclude annual 12-24'}", team)
                        .expect(201)
                        .get("calendar_id"));
        lead.post("/v1/jobs", "{'job_key': '%s', 'max_retries': 1, 'tags': ['%s']}", job, team)
                .expect(201);
        made.put(
                "/v1/schedules",
                lead.post(
                                "/v1/schedules",
                                "{'job_key': '%s', 'cron_expression': '1h', 'calendar': '%s:days'}",
                                job,
                                team)
                        .expect(201)
                        .get("trigger_id"));
        apply(lead, team, "job %s:applied { every day at 03:00 }".formatted(team))
                .expect(200);
        Api runner = key(lead, team + "-runner", RUNNER);
        made.put("/v1/dead-letters", fail(runner, runnerId, take(lead, runner, runnerId, job)));
        String running = take(lead, runner, runnerId, job);
        runner.post("/v1/work/" + running + "/events", "[{'message': '%s'}]", team)
                .expect(200);
        made.put("/v1/executions", running);
        made.put("/v1/work", running);
        made.put(
                "/v1/notes",
                lead.post("/v1/notes", "{'job_key': '%s', 'execution_id': '%s', 'kind': 'ack'}", job, running)
                        .expect(201)
                        .get("id"));
        made.put(
                "/v1/backfills",
                lead.post(
                                "/v1/jobs/" + job + "/backfill",
                                "{'from': '2031-03-01T00:00:00Z', 'to': '2031-03-01T03:00:00Z'}")
                        .expect(201)
                        .get("id"));
        await().until(() -> lead.column("/v1/alerts/deliveries", "state").equals(List.of("delivered", "delivered")));
        made.put(
                "/v1/alerts/deliveries",
                lead.column("/v1/alerts/deliveries", "delivery_id").get(0));
        made.put(
                "/v1/alerts/mutes",
                lead.post("/v1/alerts/mutes", "{'job_key': '%s', 'until': '2032-01-01T00:00:00Z'}", job)
                        .expect(201)
                        .get("id"));
        lead.post("/v1/jobs/" + job + "/alert-ack", "{}").expect(200);
        lead.put("/v1/jobs/" + job + "/tasks/order-42", "{'run_at': '2031-03-03T10:05:00Z'}")
                .expect(201);
        admin.post("/v1/alerts/rules/default@" + team + "/throttle", "{'throttle': '1h'}")
                .expect(200);
        made.put("/v1/api-clients", lead.column("/v1/api-clients", "client_id").get(0));
        made.put("/v1/api-keys", lead.column("/v1/api-keys", "key_id").get(0));
        made.put("/v1/users", lead.get("/v1/users/me").get("user_id").asText());
        return made;
    }

    /** All that the registry has a route for, but what is public. */
    private Stream<Entry> operations() {
        Set<String> declared = croniq.operations().declarations().stream()
                .flatMap(one -> Stream.of(one.api().route()))
                .collect(Collectors.toSet());
        return API.entries.stream()
                .filter(entry ->
                        declared.contains(entry.toString()) && !entry.scope().equals("none"));
    }

    private Map<String, String> answers(Api caller, Map<String, String> subjects) {
        Map<String, String> answers = new TreeMap<>();
        operations().filter(entry -> entry.method().equals("GET")).forEach(entry -> {
            String path = entry.path().contains("{") ? path(entry, subject(entry, subjects)) : entry.path();
            if (entry.streams()) {
                try (Api.Feed feed = caller.stream(path)) {
                    answers.put(path, feed.next().toString());
                }
            } else {
                answers.put(path, caller.ask(path).text());
            }
        });
        answers.put("runners' tags", caller.ask("/v1/tags?entity=runners").text());
        answers.put("search", caller.ask("/v1/executions?job_key_contains=job").text());
        answers.put(
                "calendars",
                caller.post("/v1/schedules/preview", "{'schedule': '1h', 'calendar': 'x'}")
                        .text());
        // It is counted on the monotonic clock, which does not stand still.
        answers.replaceAll((path, text) -> text.replaceAll("\"last_poll_at\":\"[^\"]*\"", ""));
        return answers;
    }

    private Reply call(Entry entry, String subject) {
        var example = entry.body().path("example");
        String body = example.toString();
        if (example.has("job_key") && !entry.path().contains("{")) {
            body = body.replace(example.get("job_key").asText(), subject);
        }
        return shop.client().send(entry.method(), path(entry, subject), body);
    }

    private static String path(Entry entry, String subject) {
        return entry.path()
                .replaceFirst("\\{\\w+}", subject)
                .replace("{username}", "bank-lead")
                .replace("{id}", "order-42")
                .replace("{channel}", "chat")
                .replaceAll("\\{\\w+}", "1");
    }

    private static String subject(Entry entry, Map<String, String> subjects) {
        String area = entry.path().replaceFirst("/\\{.*", "");
        if (NO_TEAMS.contains(area)) {
            return new UUID(0, 0).toString();
        }
        assertThat(subjects).as("make what %s names", entry).containsKey(area);
        return subjects.get(area);
    }
}
