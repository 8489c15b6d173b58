/** Subcommands of {@code croniq}: the extension point, and what a command can use. */
package dev.croniq.plugin.cli;
