/** The operations on the server itself: health, maintenance, reload and audit. */
package dev.croniq.operations.server;
