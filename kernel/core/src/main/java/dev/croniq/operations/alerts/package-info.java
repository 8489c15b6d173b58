/** The operations on alerts, and their delivery. */
package dev.croniq.operations.alerts;
