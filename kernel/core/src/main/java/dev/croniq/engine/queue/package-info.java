/** Executions that wait or run, with their leases, retries and dead letters. */
package dev.croniq.engine.queue;
