package dev.croniq.spring.test;

import org.springframework.context.Lifecycle;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;
import org.springframework.test.context.support.DependencyInjectionTestExecutionListener;

/** Spring shares a context between tests, and one test's tasks and time must not be the next one's. */
public final class FreshScheduler implements TestExecutionListener {
    @Override
    public void afterTestMethod(TestContext test) {
        if (test.hasApplicationContext()) {
            Lifecycle scheduler = test.getApplicationContext().getBean("croniqLifecycle", Lifecycle.class);
            scheduler.stop();
            scheduler.start();
            test.setAttribute(DependencyInjectionTestExecutionListener.REINJECT_DEPENDENCIES_ATTRIBUTE, true);
        }
    }
}
