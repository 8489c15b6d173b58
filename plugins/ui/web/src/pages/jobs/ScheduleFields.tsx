import { keepPreviousData } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useDebounce } from "use-debounce";
import { api } from "@/api/client";
import { ApiError, messageOf } from "@/api/errors";
import type { Api } from "@/api/types";
import { Input, Select, ZoneInput } from "@/components/Fields";
import { Notice } from "@/components/Notice";
import { Time } from "@/components/Time";
import { formatTime, shownZone } from "@/lib/time";
import type { ScheduleDraft } from "./scheduleDraft";
import "./preview.css";

function previewRequest({ cron_expression, timezone, calendar, window }: ScheduleDraft): Api["PreviewRequest"] {
  return {
    schedule: cron_expression.trim(),
    timezone: timezone.trim() || null,
    calendar: calendar || null,
    window: window.trim() || null,
  };
}

function faultyField(error: unknown): string {
  return error instanceof ApiError && error.field && error.field !== "schedule" ? error.field : "cron_expression";
}

function withoutName(message: string): string {
  return message.replace(/^(schedule|timezone|calendar|window): /, "");
}

interface Props {
  jobKey: string;
  /** What the API puts before the names of this schedule's fields. */
  prefix?: string;
  value: ScheduleDraft;
  onChange: (schedule: ScheduleDraft) => void;
}

export function ScheduleFields({ jobKey, prefix = "", value: typed, onChange }: Props): ReactNode {
  const body = previewRequest(useDebounce(typed, 250)[0]);
  const calendars = api.useQuery("get", "/v1/calendars").data?.map(({ name }) => name) ?? [];
  const { data: preview, error } = api.useQuery(
    "post",
    "/v1/schedules/preview",
    { body: { ...body, job_key: /.:./.test(jobKey) ? jobKey : null } },
    { enabled: body.schedule !== "", placeholderData: keepPreviousData },
  );
  const bind = (name: Exclude<keyof ScheduleDraft, "enabled">) => ({
    name: prefix + name,
    value: typed[name],
    error: error && faultyField(error) === name ? withoutName(messageOf(error)) : undefined,
    onChange: ({ target }: { target: { value: string } }) => onChange({ ...typed, [name]: target.value }),
  });
  const names = [...new Set([...calendars, typed.calendar])].filter(Boolean);
  return (
    <>
      <Input
        {...bind("cron_expression")}
        label="Schedule"
        className="mono"
        placeholder="every weekday at 06:00"
        hint="In words, as in “every 15 minutes” or “fixed_delay 5m”, as a cron expression, as in “30 2 * * 1-5”, or as a systemd timer or an RRULE"
      />
      <div className="fields">
        <ZoneInput {...bind("timezone")} />
        <Select
          {...bind("calendar")}
          label="Calendar"
          options={[["", "None"], ...names.map((name) => [name, name] as const)]}
        />
        <Input {...bind("window")} label="Only between" placeholder="22:00..04:00" />
      </div>
      {preview && !error && body.schedule && <Preview preview={preview} zone={body.timezone ?? "UTC"} />}
    </>
  );
}

function Preview({ preview, zone }: { preview: Api["Preview"]; zone: string }): ReactNode {
  const shown = shownZone.use();
  return (
    <section className="preview" aria-label={`Next fires: ${preview.description}`}>
      <strong>{preview.description}</strong>
      <ol>
        {preview.next.map((time) => (
          <li key={time}>
            <Time value={time} style="weekday" />
            <span className="muted">{zone !== shown && `${formatTime(time, "minute", zone)} in ${zone}`}</span>
            <span className="muted">
              <Time value={time} style="relative" />
            </span>
          </li>
        ))}
      </ol>
      {preview.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </section>
  );
}
