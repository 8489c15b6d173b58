import { keepPreviousData } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { useDebounce } from "use-debounce";
import { api, client } from "@/api/client";
import { ApiError, invalid, messageOf } from "@/api/errors";
import type { Api } from "@/api/types";
import { Input, Select, ZoneInput } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { Notice } from "@/components/Notice";
import { Time } from "@/components/Time";
import { formatTime, viewerZone } from "@/lib/time";
import "./preview.css";

type Typed = Record<"cron_expression" | "timezone" | "calendar" | "window", string>;

function previewRequest({ cron_expression, timezone, calendar, window }: Typed): Api["PreviewRequest"] {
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

/** What the fields hold, once the server has accepted it as a schedule. */
export async function checkedSchedule(values: Values): Promise<Typed> {
  const typed = {
    cron_expression: values.text("cron_expression"),
    timezone: values.text("timezone"),
    calendar: values.text("calendar"),
    window: values.text("window"),
  };
  await client.POST("/v1/schedules/preview", { body: previewRequest(typed) }).catch((error: unknown) => {
    throw invalid(faultyField(error), messageOf(error));
  });
  return typed;
}

export function ScheduleFields({ jobKey, schedule }: { jobKey: string; schedule?: Api["Schedule"] }): ReactNode {
  const [typed, setTyped] = useState<Typed>({
    cron_expression: schedule?.cron_expression ?? "",
    timezone: schedule ? (schedule.timezone ?? "") : viewerZone,
    calendar: schedule?.calendar ?? "",
    window: schedule?.window ?? "",
  });
  const body = previewRequest(useDebounce(typed, 250)[0]);
  const calendars = api.useQuery("get", "/v1/calendars").data?.map(({ name }) => name) ?? [];
  const { data: preview, error } = api.useQuery(
    "post",
    "/v1/schedules/preview",
    { body: { ...body, job_key: /.:./.test(jobKey) ? jobKey : null } },
    { enabled: body.schedule !== "", placeholderData: keepPreviousData },
  );
  const bind = (name: keyof Typed) => ({
    name,
    value: typed[name],
    error: error && faultyField(error) === name ? messageOf(error) : undefined,
    onChange: ({ target }: { target: { value: string } }) => setTyped({ ...typed, [name]: target.value }),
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
  return (
    <section className="preview" aria-label="Next fires">
      <strong>{preview.description}</strong>
      <ol>
        {preview.next.map((time) => (
          <li key={time}>
            <Time value={time} style="weekday" />
            <span className="muted">{zone !== viewerZone && `${formatTime(time, "minute", zone)} in ${zone}`}</span>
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
