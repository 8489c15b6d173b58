package dev.croniq.feature.reports;

import dev.croniq.schedule.EventSchedule;
import java.util.List;

/** @param waitingFor those of the jobs that have not ended that way since the step last fired */
public record ChainStep(String jobKey, EventSchedule.After after, List<String> waitingFor) {}
