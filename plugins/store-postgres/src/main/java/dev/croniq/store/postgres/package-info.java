/** The store that several kernels can share: a PostgreSQL database. */
package dev.croniq.store.postgres;
