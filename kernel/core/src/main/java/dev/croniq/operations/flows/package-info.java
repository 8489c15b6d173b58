/** The operations on chains, backfills and heartbeats. */
package dev.croniq.operations.flows;
