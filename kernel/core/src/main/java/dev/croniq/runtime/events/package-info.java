/** Publishes what has been committed on the event bus. */
package dev.croniq.runtime.events;
