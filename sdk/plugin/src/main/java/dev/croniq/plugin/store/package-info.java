/** The contract of a store. */
package dev.croniq.plugin.store;
