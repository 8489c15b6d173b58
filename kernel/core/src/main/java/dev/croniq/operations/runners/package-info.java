/** The operations that runners call, and those on runners. */
package dev.croniq.operations.runners;
