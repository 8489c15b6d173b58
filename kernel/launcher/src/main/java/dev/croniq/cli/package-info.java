/** The {@code croniq} command line. {@link dev.croniq.cli.Builtin} lists its commands. */
package dev.croniq.cli;
