package dev.croniq.runner;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Payloads by an application's own mapper of Jackson 2. */
public record JacksonPayloads(ObjectMapper mapper) implements PayloadMapper {
    /** A task may wait longer than the release that wrote it, so a field that has gone since is no fault. */
    static final PayloadMapper STANDARD = new JacksonPayloads(JsonMapper.builder()
            .findAndAddModules()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .build());

    @Override
    public String write(Object payload) throws JsonProcessingException {
        return mapper.writeValueAsString(payload);
    }

    @Override
    public @Nullable Object read(String json, Type type) throws JsonProcessingException {
        return mapper.readValue(json, mapper.constructType(type));
    }
}
