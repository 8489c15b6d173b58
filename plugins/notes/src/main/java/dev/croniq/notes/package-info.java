/** Notes on jobs and runs. */
package dev.croniq.notes;
