import { keepPreviousData } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { api } from "@/api/client";
import { clock, type TimeStyle } from "@/lib/time";
import { useFilters, type Changes } from "@/lib/url";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export interface Zoom {
  /** As the URL has it. */
  name: string;
  label: string;
  length: number;
  tick: number;
  style: TimeStyle;
  refresh: number;
}

const USUAL: Zoom = { name: "", label: "24 h", length: DAY, tick: 3 * HOUR, style: "minute", refresh: 15_000 };

export const ZOOMS: Zoom[] = [
  { name: "1h", label: "1 h", length: HOUR, tick: 10 * MINUTE, style: "minute", refresh: 5000 },
  { name: "6h", label: "6 h", length: 6 * HOUR, tick: HOUR, style: "minute", refresh: 10_000 },
  USUAL,
  { name: "7d", label: "7 d", length: 7 * DAY, tick: DAY, style: "day", refresh: MINUTE },
  { name: "30d", label: "30 d", length: 30 * DAY, tick: 4 * DAY, style: "day", refresh: 5 * MINUTE },
];

/** What the URL asks to see. With no `at` for its middle, it follows the present. */
export interface View {
  zoom: Zoom;
  from: number;
  to: number;
  rows: "jobs" | "runners";
  search: string | undefined;
  failed: boolean;
}

export function useView(): View {
  const filters = useFilters();
  const zoom = ZOOMS.find(({ name }) => name === filters.get("span")) ?? USUAL;
  // It moves on in steps, since each step is another request.
  const step = zoom.length / 48;
  const present = useSyncExternalStore(clock.subscribe, () => Math.ceil(clock.get() / step) * step);
  const at = Date.parse(filters.get("at") ?? "");
  const from = isNaN(at) ? present - zoom.length * 0.75 : at - zoom.length / 2;
  return {
    zoom,
    from,
    to: from + zoom.length,
    rows: filters.get("rows") === "runners" ? "runners" : "jobs",
    search: filters.get("search"),
    failed: Boolean(filters.get("failed")),
  };
}

export function iso(time: number): string {
  return new Date(time).toISOString();
}

/** The view that is so many zooms closer, around a time. */
export function zoomed({ zoom }: View, closer: number, at: number): Changes {
  const index = Math.min(ZOOMS.length - 1, Math.max(0, ZOOMS.indexOf(zoom) - closer));
  return { span: ZOOMS[index]?.name, at: iso(at) };
}

/** Where a stretch of time lies in a row. */
export function place({ from, to }: View, start: number, end = start): { left: string; width: string } {
  const percent = (time: number) => ((Math.min(to, Math.max(from, time)) - from) / (to - from)) * 100;
  return { left: `${percent(start)}%`, width: `${percent(end) - percent(start)}%` };
}

/** Reads the page of rows that has this one. The rows of a page share one request. */
export function useRows(view: View, index: number, enabled = true) {
  const limit = view.rows === "jobs" ? 25 : 100;
  const { rows, search, failed, zoom } = view;
  const offset = index - (index % limit);
  const query = api.useQuery(
    "get",
    "/v1/dashboard/timeline",
    { params: { query: { from: iso(view.from), to: iso(view.to), rows, search, failed, offset, limit } } },
    {
      enabled,
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) => (state.error ? 10_000 : zoom.refresh),
      staleTime: zoom.refresh,
      gcTime: MINUTE,
    },
  );
  return { query, row: query.data?.rows[index - offset] };
}
