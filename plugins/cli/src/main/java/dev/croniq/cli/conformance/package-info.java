/** Checks a runner against the rules of the protocol. */
package dev.croniq.cli.conformance;
