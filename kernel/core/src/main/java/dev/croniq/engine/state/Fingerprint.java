package dev.croniq.engine.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.croniq.plugin.Json;
import java.io.UncheckedIOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A stored number that tells whether a definition has changed. */
public final class Fingerprint {
    // Unset fields are left out, so that a release that adds one does not make every definition look edited.
    private static final ObjectWriter STABLE = Json.MAPPER
            .copy()
            .setDefaultPropertyInclusion(JsonInclude.Include.NON_DEFAULT)
            .writer(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

    private Fingerprint() {}

    public static long of(@Nullable Object... parts) {
        try {
            UUID hash = UUID.nameUUIDFromBytes(STABLE.writeValueAsBytes(parts));
            return hash.getMostSignificantBits() ^ hash.getLeastSignificantBits();
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
