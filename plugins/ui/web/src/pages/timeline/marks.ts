import type { Api } from "@/api/types";
import type { Tone } from "@/components/Badge";
import { formatCount, humanize, plural } from "@/lib/text";
import { formatDuration, formatTime } from "@/lib/time";
import { jobPath, pathWith } from "@/lib/url";
import { zoomed, type View } from "./view";

/** A bar or a skip, with what it says and where it leads. */
export interface Mark {
  start: number;
  end: number;
  lane: number;
  tone: Tone;
  look: "run" | "many" | "coming" | "skip" | "wait";
  label: string;
  to: string;
}

const TONES = { succeeded: "good", failed: "bad", running: "busy", cancelled: "plain", coming: "busy" } as const;

const CAUSES = { server_down: "The server was down", maintenance: "Maintenance", runner_away: "Not heard from" };

function during(start: string, end: string): string {
  return `${formatTime(start, "short")}${start === end ? "" : ` to ${formatTime(end, "short")}`}`;
}

export function describeOutage({ cause, from, to, runner_id }: Api["TimelineOutage"]): string {
  return `${CAUSES[cause]}${runner_id ? ` ${runner_id}` : ""}: ${during(from, to)}`;
}

function describe({ start, end, kind, count, failed, job_key, execution_id }: Api["TimelineBar"]): string {
  const job = job_key ?? "Several jobs";
  const length = Date.parse(end) - Date.parse(start);
  if (kind === "coming") {
    return count > 1
      ? `${job}: ${plural(count, "fire")} to come, ${during(start, end)}`
      : `${job}: to come at ${formatTime(start, "short")}${length ? `, usually takes ${formatDuration(length)}` : ""}`;
  }
  return execution_id
    ? `${job}: ${kind}, ${formatTime(start, "short")}, ${formatDuration(length)}`
    : `${job}: ${plural(count, "run")}${failed ? `, ${formatCount(failed)} failed` : ""}, ${during(start, end)}`;
}

function dueRange({ first, last }: NonNullable<Api["TimelineBar"]["due"]>): string {
  return `${first}/${last}`;
}

function destination(bar: Api["TimelineBar"], row: Api["TimelineRow"], view: View): string {
  if (bar.execution_id) {
    return `/executions/${bar.execution_id}`;
  }
  if (bar.kind === "coming") {
    return bar.job_key
      ? jobPath(bar.job_key)
      : pathWith("/timeline", { rows: view.rows, ...zoomed(view, 1, Date.parse(bar.start)) });
  }

  return pathWith("/executions", {
    job_key: bar.job_key ?? undefined,
    runner_id: view.rows === "runners" ? row.key : undefined,
    state: bar.kind === "failed" ? "failed,dead" : undefined,
    due: bar.due ? dueRange(bar.due) : undefined,
  });
}

/** In the order of time. */
export function marksOf(row: Api["TimelineRow"], view: View, now: string): Mark[] {
  const bars = row.bars.map((bar): Mark => ({
    start: Date.parse(bar.start),
    end: Date.parse(bar.end),
    lane: bar.lane,
    tone: TONES[bar.kind],
    look: bar.kind === "coming" ? "coming" : bar.execution_id ? "run" : "many",
    label: describe(bar),
    to: destination(bar, row, view),
  }));
  const skips = row.skips.map(({ from, to, count, reason }): Mark => ({
    start: Date.parse(from),
    end: Date.parse(to),
    lane: 0,
    tone: reason === "closed" || reason === "paused" ? "plain" : "warn",
    look: "skip",
    label: `${row.key}: ${plural(count, "fire")} skipped (${humanize(reason).toLowerCase()}), ${during(from, to)}`,
    to: pathWith(jobPath(row.key, "why"), { at: from }),
  }));
  const waits = row.waits.map(({ due, until, count }): Mark => ({
    start: Date.parse(due.first),
    end: Date.parse(until ?? now),
    lane: 0,
    tone: until ? "plain" : "warn",
    look: "wait",
    label: `${row.key}: ${plural(count, "run")} ${until ? `waited, ${during(due.first, until)}` : `waiting since ${formatTime(due.first, "short")}`}`,
    to: pathWith("/executions", { job_key: row.key, state: until ? undefined : "queued", due: dueRange(due) }),
  }));
  return [...bars, ...skips, ...waits]
    .filter(({ start, end }) => start < view.to && end >= view.from)
    .sort((one, other) => one.start - other.start);
}
