import { useQuery } from "@tanstack/react-query";
import { useMemo, useState, type ReactNode } from "react";
import { Link } from "react-router";
import { bodyOf, client } from "@/api/client";
import type { Api } from "@/api/types";
import { Loaded } from "@/components/Loaded";
import { Notice } from "@/components/Notice";
import { Card } from "@/components/Page";
import { Time } from "@/components/Time";
import { formatCount, plural } from "@/lib/text";
import { compareLogs, type Row, type Stretch } from "./compare";
import { lineOf, type Line } from "./useLog";
import "./comparison.css";

/** How many lines are compared at each end of a long log. */
const EACH_END = 2000;
const MARKS = { both: " ", good: "−", failed: "+" };

interface Excerpt {
  run: Api["Execution"];
  status: Api["LogStatus"];
  lines: Line[];
  /** The lines around the place where the other log ends, if those may lie between this one's ends. */
  middle: Line[];
}

async function excerptOf(run: Api["Execution"], otherEnd = 0): Promise<Excerpt> {
  const path = { id: run.id };
  const page = (after_seq: number, limit = EACH_END) =>
    bodyOf(client.GET("/v1/executions/{id}/logs", { params: { path, query: { after_seq, limit } } }));
  const status = await bodyOf(client.GET("/v1/executions/{id}/logs/status", { params: { path } }));
  const head = status.removed ? [] : await page(0);
  const read = head.at(-1)?.seq ?? Infinity;
  const tail = read < status.last_seq ? await page(Math.max(read, status.last_seq - EACH_END)) : [];
  const between = otherEnd > read && status.last_seq > read + EACH_END;
  const middle = between
    ? await page(Math.max(read, Math.min(otherEnd, status.last_seq) - 1.5 * EACH_END), 2 * EACH_END)
    : [];
  return { run, status, lines: [...head, ...tail].map(lineOf), middle: middle.map(lineOf) };
}

/** A job that runs on several hosts writes other things on each, so it is compared with its own host's run. */
async function withLastGood(failed: Api["Execution"]): Promise<[good: Excerpt, failed: Excerpt] | null> {
  const { job_key, id, assigned_runner_id } = failed;
  const lastGood = async (runner_id?: string) => {
    const query = { job_key, state: ["completed" as const], runner_id, until_id: id, limit: 1 };
    return (await bodyOf(client.GET("/v1/executions", { params: { query } })))[0];
  };
  const good = (assigned_runner_id && (await lastGood(assigned_runner_id))) || (await lastGood());
  if (!good) {
    return null;
  }
  const ofFailed = await excerptOf(failed);
  return [await excerptOf(good, ofFailed.status.last_seq), ofFailed];
}

export default function LogComparison({ execution }: { execution: Api["Execution"] }): ReactNode {
  const query = useQuery({
    queryKey: ["comparison", execution.id],
    queryFn: () => withLastGood(execution),
    staleTime: 60_000,
    refetchInterval: ({ state }) => (state.error || state.data?.[1].status.open ? 5000 : false),
  });
  return (
    <Loaded query={query}>
      {(pair) =>
        pair ? (
          <Pair good={pair[0]} failed={pair[1]} />
        ) : (
          <Notice tone="plain">
            No earlier run of this job that succeeded is on record, so there is nothing to compare.
          </Notice>
        )
      }
    </Loaded>
  );
}

function Pair({ good, failed }: { good: Excerpt; failed: Excerpt }): ReactNode {
  const stretches = useMemo(() => compareLogs(good.lines, failed.lines, good.middle), [good, failed]);
  const goodRun = (
    <Link to={`/executions/${good.run.id}`}>
      the good run of <Time value={good.run.claimed_at ?? good.run.fire_at} />
    </Link>
  );
  if (good.status.removed || failed.status.removed) {
    return (
      <Notice tone="warn">
        The log of {failed.status.removed ? "this run" : goodRun} is gone, so there is nothing to compare.{" "}
        {(failed.status.removed ? failed : good).status.notice}
      </Notice>
    );
  }
  const count = (of: Stretch["side"]) =>
    stretches.reduce((sum, { side, rows }) => sum + (side === of ? rows.length : 0), 0);
  const partial = [good, failed].some(({ status, lines }) => status.last_seq > lines.length);
  return (
    <Card
      title={<>Compared with {goodRun}</>}
      actions={<span className="muted">Times, ids and counters are ignored</span>}
      flush
    >
      {partial && (
        <Notice tone="plain">
          Of a long log, only the first and the last {formatCount(EACH_END)} lines are compared. This run wrote{" "}
          {plural(failed.status.last_seq, "line")}, and the good one {formatCount(good.status.last_seq)}.
        </Notice>
      )}
      <p className="comparison-sum row">
        {stretches.length === 0 ? (
          "Neither run wrote any output."
        ) : count("failed") + count("good") === 0 ? (
          `The ${partial ? "compared lines" : "logs"} do not differ.`
        ) : (
          <>
            <span data-side="failed">+ {plural(count("failed"), "line")} only in this run</span>
            <span data-side="good">− {plural(count("good"), "line")} only in the good run</span>
          </>
        )}
      </p>
      <div className="comparison" role="group" aria-label="Differences">
        {stretches.map((stretch, place) => (
          <Lines key={place} {...stretch} run={stretch.side === "good" ? good.run : failed.run} />
        ))}
      </div>
    </Card>
  );
}

/** Its middle is folded away if it is long. */
function Lines({ side, rows, run }: Stretch & { run: Api["Execution"] }): ReactNode {
  const [open, setOpen] = useState(false);
  const kept = { both: 3, good: 5, failed: 25 }[side];
  const folded = rows.length - 2 * kept;
  const draw = ({ seq, text }: Row) => (
    <div key={seq} data-side={side}>
      <Link to={`/executions/${run.id}?from_line=${seq}`} tabIndex={-1} title="Show it in its log">
        {seq}
      </Link>
      <b>{MARKS[side]}</b>
      <pre>{text}</pre>
    </div>
  );
  return open || folded < 3 ? (
    rows.map(draw)
  ) : (
    <>
      {rows.slice(0, kept).map(draw)}
      <button type="button" onClick={() => setOpen(true)}>
        Show {formatCount(folded)} more {side === "both" ? "lines that both have" : "such lines"}
      </button>
      {rows.slice(-kept).map(draw)}
    </>
  );
}
