import { RotateCw } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { Link } from "react-router";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Prose, Time } from "@/components/Time";
import { jobPath } from "@/lib/url";
import { Elapsed, StateBadge, STATES } from "../../executions/ExecutionParts";
import "./chain.css";
import { layOut, STEP } from "./layout";
import { openRerunDialog } from "./RerunDialog";

const ENDINGS: Record<string, string> = { success: "", failure: " fails", always: " ends in any way" };

/** A job that a step follows may be another team's, or gone. It is drawn with no more than its key. */
function withUnseen(steps: Api["RoundStep"][]): Api["RoundStep"][] {
  const unseen = new Set(steps.flatMap(({ after }) => after.map(({ job_key }) => job_key)));
  steps.forEach(({ job_key }) => unseen.delete(job_key));
  const why = "It is another team's job, or is gone.";
  const nothing = { after: [], scheduled_for: null, execution: null, earlier: null, waiting: false, why };
  return [...[...unseen].map((job_key) => ({ ...nothing, job_key })), ...steps];
}

/** A list in running order, which a wide screen lays out as a graph. */
export default function ChainGraph({ steps, current }: { steps: Api["RoundStep"][]; current: string }): ReactNode {
  const all = useMemo(() => withUnseen(steps), [steps]);
  const { width, height, corners, edges } = useMemo(() => layOut(all), [all]);
  return (
    <div className="chain">
      <div style={{ width, height }}>
        <svg width={width} height={height} aria-hidden>
          <marker id="chain-arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0 0 8 4 0 8z" />
          </marker>
          {edges.map(({ from, to, on, path }) => (
            <path key={`${from} ${to} ${on}`} d={path} data-on={on} markerEnd="url(#chain-arrow)" />
          ))}
        </svg>
        <ol aria-label="Steps, in running order">
          {all.map((step) => (
            <li
              key={step.job_key}
              aria-label={step.job_key}
              aria-current={step.job_key === current || undefined}
              data-tone={step.execution ? STATES[step.execution.state].tone : "plain"}
              style={{ ...STEP, ...corners.get(step.job_key) }}
            >
              <Step step={step} />
            </li>
          ))}
        </ol>
      </div>
    </div>
  );
}

function Step({ step }: { step: Api["RoundStep"] }): ReactNode {
  const { job_key, after, scheduled_for, execution, earlier, waiting, why } = step;
  const can = useCan(job_key);
  const note = why ?? execution?.error;
  return (
    <>
      <Link className="name" to={jobPath(job_key)} title={job_key}>
        {job_key}
      </Link>
      {after.length > 0 && (
        <span className="chain-after muted">
          After {after.map((input) => input.job_key + (ENDINGS[input.on] ?? "")).join(", ")}
        </span>
      )}
      {execution ? (
        <Link className="row muted" to={`/executions/${execution.id}`}>
          <StateBadge state={execution.state} />
          {execution.claimed_at && <Time value={execution.claimed_at} style="minute" />}
          {execution.claimed_at && <Elapsed execution={execution} />}
        </Link>
      ) : (
        scheduled_for && (
          <div className="row muted">
            <Badge>{waiting ? "Waiting" : earlier ? "Not run again" : "Not run"}</Badge>
            {earlier && <Link to={`/executions/${earlier.id}`}>Earlier run</Link>}
          </div>
        )
      )}
      {note && (
        <p className="muted" title={note}>
          {why ? <Prose text={why} /> : note}
        </p>
      )}
      {/* It stays while the step runs, so that the focus can return to it from its dialog. */}
      {scheduled_for && can("jobs:trigger") && (execution ?? earlier)?.origin !== "external" && (
        <Button kind="quiet" icon={RotateCw} onClick={() => openRerunDialog(job_key, scheduled_for)}>
          {(execution ?? earlier) ? "Run again from here" : "Run from here"}
        </Button>
      )}
    </>
  );
}
