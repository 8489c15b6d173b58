import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Api } from "@/api/types";
import { formatDuration, formatTime } from "@/lib/time";
import { STATES } from "../executions/ExecutionParts";

const SLOTS = 15;

function inWords({ state, scheduled_for, duration_ms }: Api["Result"]): string {
  return `${STATES[state].label} · ${formatTime(scheduled_for, "short")} · ${formatDuration(duration_ms)}`;
}

/** A job's latest executions, the newest on the right. The keyboard stops only at the last failure. */
export function ResultStrip({ results }: { results: Api["Result"][] }): ReactNode {
  const failed = results.filter(({ state }) => state === "failed" || state === "dead");
  const slots = Array.from({ length: SLOTS }, (_, index) => results[SLOTS - 1 - index]);
  return (
    <span
      className="strip"
      role="group"
      aria-label={`${failed.length} of the last ${results.length} executions failed`}
    >
      {slots.map((result, index) =>
        result ? (
          <Link
            key={result.id}
            to={`/executions/${result.id}`}
            tabIndex={result === failed[0] ? undefined : -1}
            data-tone={STATES[result.state].tone}
            title={inWords(result)}
            aria-label={inWords(result)}
          />
        ) : (
          <i key={index} />
        ),
      )}
    </span>
  );
}
