package dev.croniq.plugin.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The mark that makes a scheduler start in maintenance and hold all work, since it may have been done already. Every
 * backup should carry it. It is part of the maintenance setting, so a version that knows no hold dispatches nothing either.
 */
public final class Hold {
    public static final Document.Key KEY = new Document.Key("maintenance", "server");

    private Hold() {}

    /** @param setting the JSON under {@link #KEY}, whose window is kept */
    public static Document mark(@Nullable String setting, Instant now, String note) {
        // With no time of update, the first scheduler that finds it knows that the hold begins then.
        ObjectNode marked = read(setting)
                .put("manual_since", now.toString())
                .put("note", note)
                .put("updated_by", "croniq")
                .putNull("updated_at")
                .put("held", true);
        return new Document(KEY, Json.write(marked));
    }

    public static boolean isIn(@Nullable String setting) {
        return read(setting).path("held").asBoolean();
    }

    /** Whether no scheduler has started on it since it was marked. */
    public static boolean isUntouched(@Nullable String setting) {
        return isIn(setting) && !read(setting).hasNonNull("updated_at");
    }

    private static ObjectNode read(@Nullable String setting) {
        try {
            if (setting != null && Json.MAPPER.readTree(setting) instanceof ObjectNode object) {
                return object;
            }
        } catch (JsonProcessingException damaged) {
            // A damaged setting must not stop a backup.
        }
        return Json.MAPPER.createObjectNode();
    }
}
