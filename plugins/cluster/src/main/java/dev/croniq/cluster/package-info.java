/** Several kernels on one store: one leads for a term, and the others pass their work on to it. */
package dev.croniq.cluster;
