/** Guards around a schedule that an application gives as code, so that it cannot stall the scheduler. */
package dev.croniq.feature.schedules;
