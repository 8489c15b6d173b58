package dev.croniq.runner;

/** Code around every handler of a runner, such as tracing or a transaction. */
@FunctionalInterface
public interface HandlerWrapper {
    /** {@code next.handle(job)} returns when the handler has finished, even an asynchronous one. */
    void around(JobContext job, Handler next) throws Exception;
}
