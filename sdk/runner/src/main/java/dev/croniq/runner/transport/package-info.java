/** The messages of the runner protocol, and the ways to carry them: HTTP and the event-bus bridge. */
package dev.croniq.runner.transport;
