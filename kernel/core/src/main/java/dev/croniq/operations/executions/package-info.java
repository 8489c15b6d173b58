/** The operations that trigger, list, cancel and replay executions. */
package dev.croniq.operations.executions;
