/** Prometheus metrics, on Micrometer. */
package dev.croniq.metrics;
