import { useEffect, useEffectEvent, useState } from "react";
import { api, bodyOf, client, queries } from "@/api/client";
import { follow } from "@/api/stream";
import type { Api } from "@/api/types";
import { pathWith } from "@/lib/url";

export type Line = Pick<Api["Log"], "seq" | "timestamp" | "level" | "message">;

/** Which lines to show. With none of these, they are the newest. */
export interface Selection {
  search?: string;
  level?: string;
  from?: number;
}

export interface Log {
  lines: Line[];
  status?: Api["LogStatus"];
  /** Whether there are lines before these, or after them, that the viewer does not hold. */
  earlier: boolean;
  later: boolean;
  complete: boolean;
  error?: unknown;
}

/** The most lines that the viewer holds. The server does the searching, so a log of any length opens at once. */
export const WINDOW = 20_000;
const DRAW_MILLIS = 150;
const COUNT_MILLIS = 2000;
const PAGE = 10_000;
const EMPTY: Log = { lines: [], earlier: false, later: false, complete: false };

export function lineOf({ seq, timestamp, level, message, fields }: Api["Log"]): Line {
  const named = Object.entries(fields).map(([name, value]) => ` ${name}=${value}`);
  return { seq, timestamp, level, message: message + named.join("") };
}

/** A window on an execution's output. After a break, the stream resumes behind the last line seen. */
export function useLog(id: string, { search, level, from }: Selection): Log {
  const [shown, setShown] = useState(EMPTY);
  const status = api.useQuery(
    "get",
    "/v1/executions/{id}/logs/status",
    { params: { path: { id } } },
    { refetchInterval: ({ state }) => (state.data?.open === false ? false : COUNT_MILLIS) },
  );
  const end = useEffectEvent(() => status.data?.last_seq ?? 0);
  const ready = status.data !== undefined;
  useEffect(() => {
    if (!ready) {
      return;
    }
    const rolls = !search && !level && !from;
    let lastSeq = Math.max(0, rolls ? end() - WINDOW : (from ?? 1) - 1);
    let log = { ...EMPTY, earlier: lastSeq > 0 };
    let arrived: Line[] = [];
    let changed = true;

    function draw(news?: Partial<Log>) {
      const lines = log.lines.concat(arrived);
      log = { ...log, lines: lines.slice(-WINDOW), earlier: log.earlier || lines.length > WINDOW, ...news };
      arrived = [];
      changed = false;
      setShown(log);
    }

    const timer = setInterval(() => changed && draw(), DRAW_MILLIS);
    const path = `/v1/executions/${encodeURIComponent(id)}/logs/stream`;
    const stop = follow({
      url: () => pathWith(path, { after_seq: String(lastSeq), search, level }),
      onEvent: (name, data) => {
        changed = true;
        if (name === "log" && !rolls && log.lines.length + arrived.length === WINDOW) {
          stop();
          log = { ...log, later: true };
        } else if (name === "log") {
          const line = lineOf(JSON.parse(data) as Api["Log"]);
          lastSeq = line.seq;
          arrived.push(line);
        } else if (name === "status") {
          log = { ...log, status: JSON.parse(data) as Api["LogStatus"] };
        } else if (name === "end") {
          stop();
          draw({ complete: true });
          void queries.invalidateQueries();
        }
      },
      onRefused: (error) => draw({ complete: true, error }),
    });
    return () => {
      clearInterval(timer);
      stop();
    };
  }, [id, ready, search, level, from]);
  // The stream tells sooner of progress, but not of every new count, nor of what ended during a break.
  const told =
    shown.status && status.data?.open ? { notice: shown.status.notice, progress: shown.status.progress } : {};
  return { ...shown, status: status.data && { ...status.data, ...told }, error: shown.error ?? status.error };
}

/** Saves the whole log, however much of it the viewer holds. */
export async function downloadLog({ id, job_key }: Api["Execution"]): Promise<void> {
  const parts: Blob[] = [];
  let page: Api["Log"][] = [];
  do {
    const query = { after_seq: page.at(-1)?.seq, limit: PAGE };
    page = await bodyOf(client.GET("/v1/executions/{id}/logs", { params: { path: { id }, query } }));
    parts.push(
      new Blob([
        page
          .map(lineOf)
          .map((line) => `${line.timestamp} ${line.level} ${line.message}\n`)
          .join(""),
      ]),
    );
  } while (page.length === PAGE);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type: "text/plain" }));
  link.download = `${job_key.replaceAll(":", "-")}-${id}.log`;
  link.click();
  URL.revokeObjectURL(link.href);
}
