/** Delivers alerts by running a command. */
package dev.croniq.notify.shell;
