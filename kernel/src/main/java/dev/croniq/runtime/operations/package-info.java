/** The operations over the scheduler and the store: each checks the scope, validates, acts and audits. */
package dev.croniq.runtime.operations;
