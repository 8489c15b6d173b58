/** Turns planned times and triggers into executions, or into skips with a reason. */
package dev.croniq.engine.firing;
