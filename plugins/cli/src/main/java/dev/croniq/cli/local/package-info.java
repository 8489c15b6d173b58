/** The commands that run Croniq on this machine, or open its store. */
package dev.croniq.cli.local;
