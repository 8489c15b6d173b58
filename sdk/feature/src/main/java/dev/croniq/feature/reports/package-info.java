/** What a feature can read of the scheduler, and how it is shown to a caller. */
package dev.croniq.feature.reports;
