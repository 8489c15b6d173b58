/** The records that the engine, the stores and the operations share. */
package dev.croniq.plugin.model;
