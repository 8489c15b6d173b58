import { useEffect, useState } from "react";
import { bodyOf, client, queries } from "@/api/client";
import { follow } from "@/api/stream";
import type { Api } from "@/api/types";

export type Line = Pick<Api["Log"], "seq" | "timestamp" | "level" | "message">;

export interface Log {
  lines: Line[];
  /** How many of the first lines were let go, to bound the tab's memory. */
  dropped: number;
  complete: boolean;
  error?: unknown;
}

const MOST_LINES = 250_000;
const DRAW_MILLIS = 150;
const PAGE = 10_000;

function lineOf({ seq, timestamp, level, message, fields }: Api["Log"]): Line {
  const named = Object.entries(fields).map(([name, value]) => ` ${name}=${value}`);
  return { seq, timestamp, level, message: message + named.join("") };
}

/** An execution's output so far. After a break, the stream resumes behind the last line seen. */
export function useLog(id: string): Log {
  const [log, setLog] = useState<Log>({ lines: [], dropped: 0, complete: false });
  useEffect(() => {
    let lastSeq = 0;
    let arrived: Line[] = [];
    let lines: Line[] = [];
    let dropped = 0;

    function draw(end?: Partial<Log>) {
      const excess = Math.max(0, lines.length + arrived.length - MOST_LINES);
      lines = lines.concat(arrived).slice(excess);
      dropped += excess;
      arrived = [];
      setLog({ lines, dropped, complete: false, ...end });
    }

    const timer = setInterval(() => arrived.length > 0 && draw(), DRAW_MILLIS);
    const stop = follow({
      url: () => `/v1/executions/${encodeURIComponent(id)}/logs/stream?after_seq=${lastSeq}`,
      onEvent: (name, data) => {
        if (name === "log") {
          const line = lineOf(JSON.parse(data) as Api["Log"]);
          lastSeq = line.seq;
          arrived.push(line);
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
  }, [id]);
  return log;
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
