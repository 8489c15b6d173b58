/** Runs the engine on its thread, and commits what it changes before anybody is answered. */
package dev.croniq.runtime.commits;
