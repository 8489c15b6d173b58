import type { Api } from "@/api/types";
import { viewerZone } from "@/lib/time";

/** A schedule as its fields hold it. */
export interface ScheduleDraft {
  cron_expression: string;
  timezone: string;
  calendar: string;
  window: string;
  enabled: boolean;
}

export function scheduleDraft(schedule?: Api["Schedule"]): ScheduleDraft {
  return {
    cron_expression: schedule?.cron_expression ?? "",
    timezone: schedule ? (schedule.timezone ?? "") : viewerZone,
    calendar: schedule?.calendar ?? "",
    window: schedule?.window ?? "",
    enabled: schedule?.enabled ?? true,
  };
}

export function isBlank({ cron_expression, calendar, window }: ScheduleDraft): boolean {
  return (cron_expression + calendar + window).trim() === "";
}

/** What differs, which for a new schedule is all of it. */
export function scheduleEdits(before?: ScheduleDraft, after?: ScheduleDraft): Partial<ScheduleDraft> {
  return Object.fromEntries(
    Object.entries<string | boolean>({ ...after })
      .filter(([name, value]) => value !== before?.[name as keyof ScheduleDraft])
      .map(([name, value]) => [name, typeof value === "string" ? value.trim() : value]),
  );
}
