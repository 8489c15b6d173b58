/** What can be asked of a scheduler. Every interface calls these, with a caller and a request record. */
package dev.croniq.plugin.operations;
