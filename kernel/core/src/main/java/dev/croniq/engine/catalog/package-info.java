/** The jobs, schedules and calendars in force, from the Croniqfile and the API. */
package dev.croniq.engine.catalog;
