import type { ReactNode } from "react";
import type { Api } from "@/api/types";
import { formatDuration, formatTime } from "@/lib/time";
import { STATES } from "../executions/ExecutionParts";

const SLOTS = 15;

/** A job's latest executions, the newest on the right. */
export function ResultStrip({ results }: { results: Api["Result"][] }): ReactNode {
  const failed = results.filter(({ state }) => state === "failed" || state === "dead").length;
  const slots = Array.from({ length: SLOTS }, (_, index) => results[SLOTS - 1 - index]);
  return (
    <span className="strip" role="img" aria-label={`${failed} of the last ${results.length} executions failed`}>
      {slots.map((result, index) => (
        <i
          key={index}
          data-tone={result && STATES[result.state].tone}
          title={
            result &&
            `${STATES[result.state].label} · ${formatTime(result.scheduled_for, "short")} · ${formatDuration(result.duration_ms)}`
          }
        />
      ))}
    </span>
  );
}
