/** Measures Croniq, other JVM schedulers and plain JDBC, with no-op jobs and durable commits. */
package dev.croniq.bench;
