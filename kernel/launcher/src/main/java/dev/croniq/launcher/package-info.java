/** The program {@code croniq}: it starts the server, and the commands of plugins. */
package dev.croniq.launcher;
