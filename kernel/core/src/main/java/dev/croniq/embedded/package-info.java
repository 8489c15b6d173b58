/** An application's own jobs: their handlers and schedules, run by the runner SDK inside the scheduler's process. */
package dev.croniq.embedded;
