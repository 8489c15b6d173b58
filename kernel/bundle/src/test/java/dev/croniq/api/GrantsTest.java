package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.Api;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Commands that somebody sets who is no admin. */
class GrantsTest extends ServerFixture {
    private static final String SHOP = "'scopes': ['jobs:write', 'api-clients:admin'], 'job_keys': ['shop:*'], "
            + "'grant': {'runners': ['shop-*'], 'users': ['shop'], 'files': ['/etc/shop/*']}";
    private static final String JOB = "{'job_key': 'shop:a', 'command': {'kind': 'shell', 'command': 'x' %s} %s}";

    private JsonNode take(Api as, String runner) {
        return poll(as, runner, ", 'capabilities': ['shell-runner']");
    }

    @Test
    void aCommandReachesOnlyTheGrantedRunnersEvenAfterAnAdminsEditAndARestart() throws IOException {
        client(SHOP).post("/v1/jobs", JOB, ", 'user': 'shop'", "").expect(201);
        admin.put("/v1/jobs/shop:a", "{'routing': null, 'metadata': {'a': 'b'}}")
                .expect(200);
        restart();
        trigger("shop:a");

        assertThat(take(admin, "bank-1")).isEmpty();
        assertThat(admin.get("/v1/jobs/shop:a/explain").toString()).contains("granted to it (shop-*)");
        assertThat(take(client("'scopes': ['work:poll'], 'job_keys': ['*']"), "shop-pretender"))
                .isEmpty();
        assertThat(take(admin, "shop-1")).hasSize(1);
    }

    @Test
    void whatGoesBeyondTheGrantIsRefused() {
        Api shop = client(SHOP);
        for (String command : new String[] {
            "",
            ", 'user': 'root'",
            ", 'user': 'shop:root'",
            ", 'user': 'shop', 'nice': -1",
            ", 'user': 'shop', 'env_file': '/etc/shop/../bank/env'"
        }) {
            shop.post("/v1/jobs", JOB, command, "").expect(403);
        }
        shop.post("/v1/jobs", JOB, ", 'user': 'shop'", ", 'assigned_runner_id': 'bank-1'")
                .expect(403);
        client("'scopes': ['jobs:write']").post("/v1/jobs", JOB, "", "").expect(403);

        admin.post("/v1/jobs", JOB, ", 'user': 'shop', 'env': {'A': 'hidden'}", "")
                .expect(201);
        shop.post("/v1/jobs", JOB, ", 'user': 'shop', 'env': {'A': '***'}, 'workdir': '/'", "")
                .expect(403);
        admin.delete("/v1/jobs/shop:a").expect(204);
        shop.post("/v1/jobs", JOB, ", 'user': 'shop', 'env_file': '/etc/shop/env'", "")
                .expect(201);
    }

    @Test
    void nobodyHandsOutMoreThanTheirGrant() {
        Api shop = client(SHOP);
        String wanted = "{'name': 'n', 'scopes': ['jobs:write'], 'job_keys': ['shop:*'], 'grant': {%s}}";
        for (String grant : new String[] {
            "'runners': ['*'], 'users': ['shop']", "'runners': ['shop-1']", "'env': ['A']", "'files': ['/etc/*']"
        }) {
            shop.post("/v1/api-clients", wanted, grant).expect(403);
        }
        String id = shop.post("/v1/api-clients", wanted, "'runners': ['shop-1'], 'users': ['shop']")
                .expect(201)
                .get("client_id");

        assertHas(
                admin.put("/v1/api-clients/" + id, "{'grant': {'env': ['A']}}").json(),
                "{'grant': {'runners': ['shop-1'], 'users': ['shop'], 'env': ['A'], 'files': [], 'channels': []}}");
    }
}
