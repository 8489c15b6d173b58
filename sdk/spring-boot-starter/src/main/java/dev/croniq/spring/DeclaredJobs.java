package dev.croniq.spring;

import dev.croniq.plugin.SetupException;
import dev.croniq.runner.Handler;
import dev.croniq.runner.PayloadMapper;
import dev.croniq.runner.transport.Registration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;

/**
 * The application's jobs.
 *
 * @param hasTasks whether any takes a payload
 */
record DeclaredJobs(Map<Registration, Handler> handlers, boolean hasTasks) {
    static final DeclaredJobs NONE = new DeclaredJobs(Map.of(), false);

    /** Goes by the beans' types, so that a lazy bean's jobs are found too. */
    static DeclaredJobs in(ConfigurableListableBeanFactory beans, ZoneId zone, PayloadMapper payloads) {
        Map<Registration, Handler> handlers = new LinkedHashMap<>();
        Map<String, JobMethod> byKey = new LinkedHashMap<>();
        for (JobMethod method : methods(beans)) {
            try {
                Registration job = method.registration(beans, zone);
                JobMethod earlier = byKey.put(job.jobKey(), method);
                if (earlier != null) {
                    throw new IllegalArgumentException(
                            "%s has the same key, %s".formatted(earlier.place(), job.jobKey()));
                }
                handlers.put(job, method.handler(job.jobKey(), payloads));
            } catch (RuntimeException e) {
                throw new SetupException("@CroniqJob on %s: %s".formatted(method.place(), e.getMessage()), e);
            }
        }
        return new DeclaredJobs(
                handlers,
                byKey.values().stream().anyMatch(method -> method.payloadType().isPresent()));
    }

    private static List<JobMethod> methods(ConfigurableListableBeanFactory beans) {
        List<JobMethod> found = new ArrayList<>();
        for (String name : beans.getBeanNamesForType(Object.class)) {
            Class<?> type =
                    ScopedProxyUtils.isScopedTarget(name) ? null : AutoProxyUtils.determineTargetClass(beans, name);
            if (type != null
                    && !type.getName().startsWith("org.springframework.")
                    && AnnotationUtils.isCandidateClass(type, CroniqJob.class)) {
                MethodIntrospector.MetadataLookup<CroniqJob> annotation =
                        method -> AnnotatedElementUtils.findMergedAnnotation(method, CroniqJob.class);
                MethodIntrospector.selectMethods(type, annotation)
                        .forEach((method, job) -> found.add(new JobMethod(beans.getBean(name), method, job)));
            }
        }
        return found;
    }
}
