package dev.croniq.spring;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.croniq.runner.PayloadMapper;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.json.JsonMapper;

/** Payloads as the application writes and reads JSON, with Jackson 3 or 2, whichever it has. */
final class ApplicationJson {
    private ApplicationJson() {}

    /** Looks for the mapper at the first payload, so that a bean which the mapper needs can itself enqueue. */
    static PayloadMapper of(BeanFactory beans) {
        Supplier<PayloadMapper> mapper = SingletonSupplier.of(() -> find(beans));
        return new PayloadMapper() {
            @Override
            public String write(Object payload) throws Exception {
                return mapper.get().write(payload);
            }

            @Override
            public @Nullable Object read(String json, Type type) throws Exception {
                return mapper.get().read(json, type);
            }
        };
    }

    private static PayloadMapper find(BeanFactory beans) {
        ClassLoader classes = ApplicationJson.class.getClassLoader();
        boolean three = ClassUtils.isPresent("tools.jackson.databind.ObjectMapper", classes);
        boolean two = ClassUtils.isPresent("com.fasterxml.jackson.databind.ObjectMapper", classes);
        return Optional.ofNullable(beans.getBeanProvider(PayloadMapper.class).getIfAvailable())
                .or(() -> three ? Jackson3.bean(beans) : Optional.empty())
                .or(() -> two ? Jackson2.bean(beans) : Optional.empty())
                .orElseGet(() -> three ? Jackson3.plain() : two ? Jackson2.plain() : PayloadMapper.standard());
    }

    private record Jackson3(JsonMapper mapper) implements PayloadMapper {
        static Optional<PayloadMapper> bean(BeanFactory beans) {
            return Optional.ofNullable(beans.getBeanProvider(JsonMapper.class).getIfUnique())
                    .map(Jackson3::new);
        }

        static PayloadMapper plain() {
            return new Jackson3(JsonMapper.builder().findAndAddModules().build());
        }

        @Override
        public String write(Object payload) {
            return mapper.writeValueAsString(payload);
        }

        @Override
        public @Nullable Object read(String json, Type type) {
            return mapper.readValue(json, mapper.constructType(type));
        }
    }

    private record Jackson2(ObjectMapper mapper) implements PayloadMapper {
        static Optional<PayloadMapper> bean(BeanFactory beans) {
            return Optional.ofNullable(beans.getBeanProvider(ObjectMapper.class).getIfUnique())
                    .map(Jackson2::new);
        }

        static PayloadMapper plain() {
            return new Jackson2(new ObjectMapper()
                    .findAndRegisterModules()
                    .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                    .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES));
        }

        @Override
        public String write(Object payload) throws IOException {
            return mapper.writeValueAsString(payload);
        }

        @Override
        public @Nullable Object read(String json, Type type) throws IOException {
            return mapper.readValue(json, mapper.constructType(type));
        }
    }
}
