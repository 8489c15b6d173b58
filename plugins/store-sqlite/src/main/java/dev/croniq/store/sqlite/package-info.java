/** The store that needs no set-up: one SQLite file, for one scheduler at a time. */
package dev.croniq.store.sqlite;
