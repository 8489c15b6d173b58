package dev.croniq.plugin;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.croniq.runner.common.Durations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one JSON dialect of the API and of stored documents: snake_case, RFC 3339 times, durations like "5m". */
public final class Json {
    /**
     * Whatever was written must be read again, so texts have no limit here. Senders choose the names in a map, and
     * Jackson's table of names would keep them for good, and throw on those that collide.
     */
    public static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxNameLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            // An absent patch must stay absent: null would clear the field.
            .withConfigOverride(
                    Patch.class,
                    patch ->
                            patch.setIncludeAsProperty(JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, null)))
            .addModule(asText(Instant.class, Instant::toString, Instant::parse))
            .addModule(asText(Duration.class, Durations::format, Durations::parse))
            .addModule(asText(ZoneId.class, ZoneId::getId, ZoneId::of))
            .build();

    private Json() {}

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(String json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <T> SimpleModule asText(Class<T> type, Function<T, String> format, Function<String, T> parse) {
        return new SimpleModule(type.getName())
                .addSerializer(type, new JsonSerializer<T>() {
                    /** Jobs that are due together repeat one time. Threads may race for it, as it is immutable. */
                    private Map.@Nullable Entry<T, String> last;

                    @Override
                    public void serialize(T value, JsonGenerator out, SerializerProvider provider) throws IOException {
                        Map.Entry<T, String> known = last;
                        if (known == null || !known.getKey().equals(value)) {
                            known = Map.entry(value, format.apply(value));
                            last = known;
                        }
                        out.writeString(known.getValue());
                    }
                })
                .addDeserializer(type, new JsonDeserializer<T>() {
                    @Override
                    public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
                        String text = context.readValue(in, String.class);
                        try {
                            return parse.apply(text);
                        } catch (DateTimeException | IllegalArgumentException e) {
                            throw context.weirdStringException(text, type, e.getMessage());
                        }
                    }
                });
    }
}
