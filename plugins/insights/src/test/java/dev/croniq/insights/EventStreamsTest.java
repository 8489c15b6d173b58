package dev.croniq.insights;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.testing.Api;
import dev.croniq.testing.ServerFixture;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventStreamsTest extends ServerFixture {
    private static final String PATH = "/v1/scheduler/events";

    @Test
    void aCallerHearsOnlyWhatItCouldRead() {
        Api limited = client("'scopes': ['executions:read', 'jobs:read'], 'job_keys': ['a:*']");
        Api runsOnly = client("'scopes': ['executions:read']");
        admin.client().get(PATH + "?job_key=a:one").expect(404);
        job("a:one");
        try (Stream<String> all = admin.client().lines(PATH);
                Stream<String> ofA = limited.client().lines(PATH);
                Stream<String> runs = runsOnly.client().lines(PATH);
                Stream<String> ofOne = admin.client().lines(PATH + "?job_key=a:one")) {
            job("b:two");
            String other = trigger("b:two");
            String own = trigger("a:one");

            assertThat(first(all, 2)).containsExactly("event: definitions_changed", "data: {}");
            assertThat(first(runs, 2)).first().isEqualTo("event: execution_changed");
            for (Stream<String> narrow : List.of(ofA, ofOne)) {
                assertThat(first(narrow, 2))
                        .last()
                        .asString()
                        .contains(own, "queued")
                        .doesNotContain(other);
            }
        }
        limited.client().get(PATH + "?job_key=b:two").expect(403);
    }

    /** After the event that says that it listens. */
    private static List<String> first(Stream<String> lines, int count) {
        return lines.filter(line -> line.startsWith("event:") || line.startsWith("data:"))
                .skip(2)
                .limit(count)
                .toList();
    }
}
