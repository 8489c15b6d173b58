/** The commands that work on Croniqfiles and schedules. They need no server. */
package dev.croniq.cli.language;
