import { Activity } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { api } from "@/api/client";
import { LIVE } from "@/api/live";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { Chart } from "@/components/Chart";
import { Figures } from "@/components/Facts";
import { Loaded, Unread } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card } from "@/components/Page";
import { PAGE_SIZE } from "@/components/Pager";
import { Table, type Column } from "@/components/Table";
import { Time } from "@/components/Time";
import { formatCount, humanize, plural } from "@/lib/text";
import { formatDuration, formatTime, shownZone } from "@/lib/time";
import { pathWith } from "@/lib/url";
import { Elapsed, ErrorLink, originOf, StateBadge } from "../executions/ExecutionParts";
import { successPercent, Trends } from "./Trends";

/** An execution, or a stretch of fires that were skipped. */
type Entry = { id: string; at: number } & (
  { run: Api["Execution"]; skip?: never } | { skip: Api["Skip"]; run?: never }
);

const SKIP_REASONS: Partial<Record<Api["Skip"]["reason"], string>> = {
  missed: "The server was down, and the catch-up rule left it out",
  closed: "The calendar or window was closed",
  paused: "The job was paused",
  retired: "The job was missing from its file or code",
  maintenance: "Maintenance was on",
  queue_full: "Too many executions were waiting",
  overlap: "An earlier execution was unfinished",
  coalesced: "It was merged into a waiting execution",
  incomplete: "A job that it follows gave no fitting result",
};

export function History({ row }: { row: Api["JobRow"] }): ReactNode {
  const { job_key } = row.job;
  const runs = api.useQuery("get", "/v1/executions", { params: { query: { job_key, limit: PAGE_SIZE } } }, LIVE);
  const skips = api.useQuery(
    "get",
    "/v1/jobs/{job_key}/skips",
    { params: { path: { job_key }, query: { limit: PAGE_SIZE } } },
    LIVE,
  );
  return (
    <>
      <Totals row={row} />
      <Trends jobKey={job_key} />
      <Durations runs={runs.data ?? []} />
      <Card
        title="Executions and skips"
        actions={<Link to={pathWith("/executions", { job_key })}>All executions</Link>}
        flush
      >
        {runs.data && !skips.data && <Unread what="The skips" error={skips.error} />}
        <Loaded query={runs}>
          {(executions) => (
            <Table
              label="Executions and skips"
              rows={merged(executions, skips.data ?? [])}
              rowKey={({ id }) => id}
              columns={columns(row.timezone)}
              empty={
                <Empty icon={Activity} title="Nothing on record">
                  <p>
                    {row.job.execution_mode === "ephemeral"
                      ? "This job is ephemeral, so its fires are not stored."
                      : "Each fire shows here, whether it ran or was skipped. Run the job to try it now."}
                  </p>
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}

function merged(runs: Api["Execution"][], skips: Api["Skip"][]): Entry[] {
  const entries: Entry[] = [
    ...runs.map((run) => ({ id: run.id, at: Date.parse(run.created_at), run })),
    ...skips.map((skip) => ({ id: skip.id, at: Date.parse(skip.to), skip })),
  ];
  return entries.sort((a, b) => b.at - a.at).slice(0, PAGE_SIZE);
}

function columns(zone: string): Column<Entry>[] {
  return [
    {
      title: "Planned for",
      cell: ({ run, skip }) =>
        run ? (
          <Link className="name" to={`/executions/${run.id}`}>
            <Time value={run.scheduled_for} zone={zone} />
          </Link>
        ) : (
          <span className="muted">
            <Time value={skip.to} zone={zone} />
          </span>
        ),
    },
    { title: "Result", cell: ({ run }) => (run ? <StateBadge state={run.state} /> : <Badge>Skipped</Badge>) },
    {
      title: "Detail",
      layout: "fill",
      cell: ({ run, skip }) => (run ? <ErrorLink execution={run} /> : <SkipReason skip={skip} zone={zone} />),
    },
    { title: "Origin", minor: true, cell: ({ run }) => <span className="muted">{run && originOf(run)}</span> },
    { title: "Runner", minor: true, cell: ({ run }) => <span className="muted">{run?.runner_id}</span> },
    { title: "Duration", layout: "end", minor: true, cell: ({ run }) => run && <Elapsed execution={run} /> },
  ];
}

function SkipReason({ skip, zone }: { skip: Api["Skip"]; zone: string }): ReactNode {
  return (
    <div className="wrap muted">
      {SKIP_REASONS[skip.reason] ?? humanize(skip.reason)}
      {skip.detail && ` (${skip.detail})`}
      {skip.count > 1 && (
        <>
          : {plural(skip.count, "fire")} since <Time value={skip.from} zone={zone} />
        </>
      )}
    </div>
  );
}

function Totals({ row: { job, timezone } }: { row: Api["JobRow"] }): ReactNode {
  const stats = api.useQuery(
    "get",
    "/v1/jobs/{job_key}/stats",
    { params: { path: { job_key: job.job_key } } },
    LIVE,
  ).data;
  const next = job.next_fire_at;
  return (
    <Figures
      figures={[
        {
          name: "Next fire",
          value: <Time value={next} zone={timezone} style="relative" />,
          note: next && formatTime(next, "minute", timezone) + (timezone === shownZone.get() ? "" : ` in ${timezone}`),
        },
        { name: "Last success", value: <Time value={stats?.last_success_at} zone={timezone} style="relative" /> },
        {
          name: "Success in 7 days",
          value: stats && stats.total > 0 ? `${successPercent(stats.completed, stats.total)}%` : null,
          note: stats && stats.total > 0 && `of ${formatCount(stats.total)}`,
          to:
            stats && stats.completed < stats.total
              ? pathWith("/executions", { job_key: job.job_key, state: "failed,dead" })
              : undefined,
        },
        {
          name: "Median duration",
          value: formatDuration(stats?.p50_ms),
          note: stats?.p95_ms != null && `p95 ${formatDuration(stats.p95_ms)}`,
        },
        {
          name: "Running",
          value: formatCount(job.running),
          note: job.queued > 0 && `${formatCount(job.queued)} waiting`,
        },
      ]}
    />
  );
}

function Durations({ runs }: { runs: Api["Execution"][] }): ReactNode {
  const navigate = useNavigate();
  const ended = runs
    .filter(({ state, duration_ms }) => duration_ms !== null && state !== "cancelled" && state !== "snoozed")
    .toReversed();
  const durations = (succeeded: boolean) =>
    ended.map((run) => ((run.state === "completed") === succeeded ? run.duration_ms : null));
  return (
    ended.length > 1 && (
      <Card title="Duration">
        <Chart
          summary={`How long each of the last ${ended.length} executions ran`}
          labels={ended.map(({ fire_at }) => formatTime(fire_at, "short"))}
          series={[
            { name: "Succeeded", tone: "good", values: durations(true) },
            { name: "Failed", tone: "bad", values: durations(false) },
          ]}
          format={formatDuration}
          onPick={(index) => void navigate(`/executions/${ended[index]?.id}`)}
        />
      </Card>
    )
  );
}
