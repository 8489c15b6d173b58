/** The operations on jobs, schedules and calendars. */
package dev.croniq.operations.catalog;
