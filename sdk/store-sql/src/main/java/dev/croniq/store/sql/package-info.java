/** The SQL store, written once. A plugin gives {@link dev.croniq.store.sql.SqlStore} a backend for its database. */
package dev.croniq.store.sql;
