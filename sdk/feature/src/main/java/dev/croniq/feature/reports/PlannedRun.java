package dev.croniq.feature.reports;

import java.time.Instant;

/** A job at one of its planned times. */
public record PlannedRun(String job, Instant at) {}
