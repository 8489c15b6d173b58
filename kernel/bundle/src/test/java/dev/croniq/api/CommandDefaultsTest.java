package dev.croniq.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class CommandDefaultsTest extends ServerFixture {
    private static final String SHELL = "'command': {'kind': 'shell', 'command': 'true'}";
    private static final String HTTP = "'command': {'kind': 'http', 'url': 'http://localhost/'}";

    @Test
    void whatNobodyGaveFollowsTheCommandAndTheRestStays() throws IOException {
        assertHas(
                admin.post("/v1/jobs", "{'job_key': 'a:b', %s}".formatted(SHELL))
                        .expect(201)
                        .json(),
                "{'timeout': '0s', 'max_retries': 1, 'catch_up': 'latest'}");
        assertHas(edit(HTTP), "{'timeout': '5m', 'max_retries': 1, 'catch_up': 'latest'}");
        restart();
        assertHas(edit("'command': null"), "{'timeout': '5m', 'max_retries': 3, 'catch_up': 'all'}");
        assertHas(edit("'max_retries': 3, " + SHELL), "{'timeout': '0s', 'max_retries': 3, 'catch_up': 'latest'}");
        assertHas(edit("'max_retries': null"), "{'max_retries': 1}");

        edit("'max_retries': 1");
        restart();
        assertHas(edit("'command': null"), "{'timeout': '5m', 'max_retries': 1, 'catch_up': 'all'}");
    }

    private JsonNode edit(String fields) {
        return admin.put("/v1/jobs/a:b", "{" + fields + "}").expect(200).json();
    }
}
