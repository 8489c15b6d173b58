package dev.croniq.spring;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

final class Applications {
    static final ApplicationContextRunner BARE =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(CroniqAutoConfiguration.class));

    static final ApplicationContextRunner ON_LOOPBACK = BARE.withPropertyValues("croniq.peer-listen=127.0.0.1:0");

    static final ApplicationContextRunner IN_MEMORY = BARE.withPropertyValues("croniq.database=sqlite::memory:");

    private Applications() {}

    /** What a logger is given from now on. */
    static List<ILoggingEvent> logged(String logger) {
        List<ILoggingEvent> lines = new CopyOnWriteArrayList<>();
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent line) {
                line.prepareForDeferredProcessing();
                lines.add(line);
            }
        };
        appender.start();
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(logger)).addAppender(appender);
        return lines;
    }
}
