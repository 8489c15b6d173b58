/** Loads plugins, and keeps each on a thread of its own. */
package dev.croniq.runtime.plugins;
