/** Runs that follow from others: chains, backfills and heartbeats. */
package dev.croniq.engine.flows;
