/** The commands apply and sources. */
package dev.croniq.sources.cli;
