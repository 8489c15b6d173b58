/** The way in: {@link dev.croniq.Croniq#builder()} wires the packages below into a running scheduler. */
package dev.croniq;
