/** What brings the engine to life: its verticle, commits, the Croniqfile in force, retention and the plugin host. */
package dev.croniq.runtime;
