package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.cli.RestClient;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.BiFunction;

/** Lets people type the start of an id. A prefix that fits several is refused, so it never picks the wrong one. */
final class IdPrefixes {

    private static final String HIGHEST = "ffffffff-ffff-ffff-ffff-ffffffffffff";
    private static final int SHORTEST = 4;
    private static final int SHOWN = 5;

    private IdPrefixes() {}

    static boolean isPrefix(String word) {
        return word.length() >= SHORTEST && HIGHEST.startsWith(word.replaceAll("\\p{XDigit}", "f"));
    }

    static UUID execution(RestClient api, String word) {
        return paged(api, "/v1/executions", "id", "execution", word);
    }

    /** For a list that is ordered by id, the newest first, and goes on with {@code until_id}. */
    static UUID paged(RestClient api, String path, String field, String what, String word) {
        return find(
                (end, limit) -> api.get(RestClient.query(path, "until_id", end, "limit", limit)), field, what, word);
    }

    /** For a list that comes whole. */
    static UUID listed(RestClient api, String path, String field, String what, String word) {
        return find((end, limit) -> api.get(path), field, what, word);
    }

    /** @param below gives at least so many rows whose ids are the highest below this one */
    static UUID find(BiFunction<UUID, Integer, JsonNode> below, String field, String what, String word) {
        if (!isPrefix(word)) {
            throw new SetupException(
                    "'%s' is no id; give one, or at least its first %d characters".formatted(word, SHORTEST));
        }
        String prefix = word.toLowerCase(Locale.ROOT);
        UUID end = UUID.fromString(prefix + HIGHEST.substring(prefix.length()));
        if (prefix.length() == HIGHEST.length()) {
            return end;
        }
        // The bound is left out of the page, and is itself the id if all that follows the prefix is f.
        UUID past = new UUID(end.getMostSignificantBits(), end.getLeastSignificantBits() + 1);
        List<JsonNode> found = below.apply(past.getLeastSignificantBits() == 0 ? end : past, SHOWN)
                .valueStream()
                .filter(row -> row.path(field).asText().startsWith(prefix))
                .limit(SHOWN)
                .toList();
        if (found.isEmpty()) {
            throw OperationException.notFound(what, word);
        }
        if (found.size() > 1) {
            List<String> some = found.stream()
                    .map(row -> (row.path(field).asText() + " "
                                    + row.path("job_key").asText(""))
                            .strip())
                    .toList();
            throw OperationException.conflict(
                    "ambiguous", "several ids start with %s, among them %s".formatted(word, String.join(", ", some)));
        }
        return UUID.fromString(found.get(0).path(field).asText());
    }
}
