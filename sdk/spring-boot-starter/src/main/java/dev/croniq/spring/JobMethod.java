package dev.croniq.spring;

import static java.util.Objects.requireNonNull;

import dev.croniq.croniqfile.JobKeys;
import dev.croniq.plugin.model.JobSetting;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.runner.Handler;
import dev.croniq.runner.JobContext;
import dev.croniq.runner.PayloadMapper;
import dev.croniq.runner.Task;
import dev.croniq.runner.transport.Registration;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** A bean's method with {@link CroniqJob}. */
record JobMethod(Object bean, Method method, CroniqJob job) {
    /** With the defaults of {@code @Scheduled}: one run at a time, for as long as it takes, and no pile of missed ones. */
    Registration registration(ConfigurableListableBeanFactory beans, ZoneId usualZone) {
        Function<String, String> resolved =
                text -> requireNonNull(beans.resolveEmbeddedValue(text)).strip();
        String schedule = resolved.apply(job.schedule());
        String zone = resolved.apply(job.zone());
        String timeout = resolved.apply(job.timeout());
        String description = resolved.apply(job.description());
        boolean scheduled = !job.schedule().isEmpty();
        if (scheduled && schedule.isEmpty()) {
            throw new IllegalArgumentException("its schedule %s is empty; write - for none".formatted(job.schedule()));
        }
        if (scheduled && payloadType().isPresent()) {
            throw new IllegalArgumentException("a fire has no payload; take out the schedule, or the parameter");
        }
        Registration registration = Registration.of(JobKeys.check(resolved.apply(job.key())))
                .withTimeout(timeout.isEmpty() ? Duration.ZERO : DurationStyle.detectAndParse(timeout))
                .withDescription(description.isEmpty() ? null : description);
        if (scheduled) {
            registration = registration
                    .withZone(zone.isEmpty() ? usualZone : ZoneId.of(zone))
                    .withOverlap(Registration.Overlap.SKIP)
                    .withCatchUp(Registration.CatchUp.LATEST)
                    .withMaxAttempts(1);
            if (!schedule.equals("-")) {
                registration = registration.withSchedule(SpringCron.translate(schedule));
            }
        }
        if (job.maxAttempts() != 0) {
            registration = registration.withMaxAttempts(job.maxAttempts());
        }
        for (String setting : job.settings()) {
            String[] parts = resolved.apply(setting).split("\\s*=\\s*", 2);
            if (parts.length < 2) {
                throw new IllegalArgumentException("the setting '%s' is not written as NAME=VALUE".formatted(setting));
            }
            registration = registration.withSetting(parts[0], value(parts[0], parts[1]));
        }
        return registration;
    }

    /** Calls the bean as the application would, so that {@code @Transactional} and the like apply. */
    Handler handler(String key, PayloadMapper payloads) {
        refuseWorkThatNobodyAwaits();
        Method invocable = AopUtils.selectInvocableMethod(method, bean.getClass());
        ReflectionUtils.makeAccessible(invocable);
        return payloadType()
                .map(type -> new Task<>(key, type).handler(payloads, (payload, run) -> call(invocable, payload, run)))
                .orElse(run -> call(invocable, null, run));
    }

    Optional<Type> payloadType() {
        List<Type> others = Stream.of(method.getGenericParameterTypes())
                .filter(type -> !type.equals(JobContext.class))
                .toList();
        if (others.size() > 1) {
            throw new IllegalArgumentException("it may take a JobContext and one payload, and nothing else");
        }
        return others.stream().findFirst();
    }

    String place() {
        return ClassUtils.getQualifiedMethodName(method);
    }

    /** The API takes each setting in its own type, and refuses an unknown name with a hint. */
    private static Object value(String name, String text) {
        JobSetting.Kind kind = JobSettings.ALL.stream()
                .filter(setting -> setting.name().equals(name))
                .map(JobSetting::kind)
                .findAny()
                .orElse(JobSetting.Kind.TEXT);
        ConversionService types = DefaultConversionService.getSharedInstance();
        return requireNonNull(
                switch (kind) {
                    case FLAG -> types.convert(text, Boolean.class);
                    case COUNT -> types.convert(text, Integer.class);
                    case FRACTION -> types.convert(text, Double.class);
                    case LIST -> types.convert(text, List.class);
                    default -> text;
                },
                () -> "the setting %s has no value".formatted(name));
    }

    private void refuseWorkThatNobodyAwaits() {
        Class<?> result = method.getReturnType();
        boolean async = AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(method.getDeclaringClass(), Async.class);
        if (async && result == void.class) {
            throw new IllegalArgumentException(
                    "with @Async, its runs would succeed before their work is done; take that out, since each run has a thread of its own");
        }
        boolean reactive = ReactiveAdapterRegistry.getSharedInstance().getAdapter(result) != null
                && !CompletionStage.class.isAssignableFrom(result);
        if (reactive || KotlinDetector.isSuspendingFunction(method)) {
            throw new IllegalArgumentException(
                    "nothing would subscribe to its result; block on it, or return a CompletableFuture");
        }
    }

    private void call(Method invocable, @Nullable Object payload, JobContext run) throws Exception {
        Object[] arguments = Stream.of(method.getParameterTypes())
                .map(type -> type == JobContext.class ? run : payload)
                .toArray();
        try {
            Object result = invocable.invoke(bean, arguments);
            if ((result instanceof CompletionStage<?> stage ? stage.toCompletableFuture() : result)
                    instanceof Future<?> pending) {
                run.onCancel(() -> pending.cancel(true));
                pending.get();
            }
        } catch (InvocationTargetException | ExecutionException e) {
            ReflectionUtils.rethrowException(requireNonNull(e.getCause()));
        }
    }
}
