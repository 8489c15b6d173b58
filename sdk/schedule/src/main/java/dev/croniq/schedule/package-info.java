/** Cron expressions, intervals, zones and calendars, as pure functions of time. Start at {@link Timetables}. */
package dev.croniq.schedule;
