import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Api } from "@/api/types";
import { Badge, type Tone } from "@/components/Badge";
import { humanize } from "@/lib/text";
import { clock, formatDuration } from "@/lib/time";
import { plainText } from "../log/escapes";

export const STATES: Record<Api["ExecutionState"], { label: string; tone: Tone }> = {
  queued: { label: "Waiting", tone: "plain" },
  claimed: { label: "Running", tone: "busy" },
  completed: { label: "Succeeded", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
  dead: { label: "Dead", tone: "bad" },
  cancelled: { label: "Cancelled", tone: "plain" },
  snoozed: { label: "Snoozed", tone: "plain" },
};

export function StateBadge({ state }: { state: Api["ExecutionState"] }): ReactNode {
  return <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>;
}

/** An error in a list leads to the whole of it, and to the log. */
export function ErrorLink({ execution: { id, error } }: { execution: Api["Execution"] }): ReactNode {
  return (
    error && (
      <Link className="plain" to={`/executions/${id}`} title={plainText(error)}>
        {plainText(error)}
      </Link>
    )
  );
}

export function isUnfinished({ state }: Api["Execution"]): boolean {
  return state === "queued" || state === "claimed";
}

export function originOf({ origin, attempt }: Api["Execution"]): string {
  return humanize(origin) + (attempt > 1 ? `, attempt ${attempt}` : "");
}

/** How long it ran, or has run so far and how far it has come. */
export function Elapsed({ execution }: { execution: Api["Execution"] }): ReactNode {
  const { state, claimed_at, duration_ms, progress } = execution;
  return state === "claimed" && claimed_at ? (
    <>
      {typeof progress?.percent === "number" && (
        <span title={progress.text}>
          <progress aria-label="Progress" value={progress.percent} max={100} /> {progress.percent}% ·{" "}
        </span>
      )}
      <Since start={claimed_at} />
    </>
  ) : (
    formatDuration(duration_ms)
  );
}

function Since({ start }: { start: string }): ReactNode {
  return formatDuration(Math.max(1, Math.round((clock.use() - Date.parse(start)) / 1000)) * 1000);
}
