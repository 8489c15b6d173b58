package dev.croniq.api;

import dev.croniq.testing.Api;
import dev.croniq.testing.ServerFixture;
import org.junit.jupiter.api.BeforeEach;

/** A server that the teams shop and bank share, with an admin of each. */
abstract class TeamsFixture extends ServerFixture {
    static final String RUNNER = "'scopes': ['work:poll', 'work:ack', 'work:events']";

    Api shop;
    Api bank;

    @BeforeEach
    void makeTeams() {
        shop = team("shop");
        bank = team("bank");
    }

    private Api team(String name) {
        admin.post(
                        "/v1/teams",
                        "{'name': '%1$s', 'job_keys': ['%1$s:*'], 'runner_ids': ['%1$s-*'], 'grant': "
                                + "{'runners': ['%1$s-*'], 'users': ['%1$s'], 'channels': ['fake:accept']}}",
                        name)
                .expect(201);
        return person(name + "-lead", "'role': 'none', 'teams': [{'team': '%s', 'role': 'admin'}]".formatted(name));
    }

    Api person(String name, String rights) {
        String credentials = "'username': '%s', 'password': 'a long passphrase'".formatted(name);
        admin.post("/v1/users", "{%s, %s}", credentials, rights).expect(201);
        return new Api(nobody.client()
                .bearer(nobody.post("/v1/auth/login", "{%s}", credentials)
                        .expect(200)
                        .get("access_token")));
    }

    Api key(Api lead, String name, String rights) {
        String id = lead.post("/v1/api-clients", "{'name': '%s', %s}", name, rights)
                .expect(201)
                .get("client_id");
        return new Api(nobody.client()
                .key(lead.post("/v1/api-keys", "{'client_id': '%s'}", id)
                        .expect(201)
                        .get("raw_key")));
    }

    dev.croniq.testing.Client.Reply apply(Api lead, String source, String text) {
        return lead.put("/v1/sources/" + source, "{'files': [{'path': 'Croniqfile', 'text': '%s'}]}", text);
    }

    /** Has the runner take one run of the job. */
    String take(Api lead, Api runner, String runnerId, String key) {
        lead.post("/v1/trigger", "{'job_key': '%s'}", key).expect(200);
        return poll(runner, runnerId, ", 'max_inflight': 9, 'tags': ['%s']".formatted(runnerId))
                .get(0)
                .get("execution_id")
                .asText();
    }

    String fail(Api runner, String runnerId, String id) {
        runner.post("/v1/work/ack", "{'runner_id': '%s', 'execution_id': '%s', 'status': 'failure'}", runnerId, id)
                .expect(200);
        return id;
    }
}
