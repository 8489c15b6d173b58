/** What the engine holds in memory, and the journal of what it has changed. */
package dev.croniq.engine.state;
