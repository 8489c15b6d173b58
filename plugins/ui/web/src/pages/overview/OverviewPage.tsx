import type { ReactNode } from "react";
import { api } from "@/api/client";
import { LIVE, useActivity } from "@/api/live";
import { Figures } from "@/components/Facts";
import { Loaded } from "@/components/Loaded";
import { Page } from "@/components/Page";
import { formatCount } from "@/lib/text";
import { pathWith } from "@/lib/url";
import { NoJobs } from "../jobs/NoJobs";
import { Attention } from "./Attention";
import { Throughput, TimelineCard } from "./Charts";
import { Latest, UpNext } from "./Lists";

export default function OverviewPage(): ReactNode {
  useActivity();
  const overview = api.useQuery("get", "/v1/dashboard/overview");
  return (
    <Page title="Overview">
      <Attention quiet={!overview.data?.jobs} />
      <Loaded query={overview}>
        {({ jobs, paused }) =>
          jobs === 0 ? (
            <div className="card">
              <NoJobs />
            </div>
          ) : (
            <>
              <Totals jobs={jobs} paused={paused} />
              <TimelineCard />
              <Throughput />
              <div className="halves">
                <Latest />
                <UpNext />
              </div>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Totals({ jobs, paused }: { jobs: number; paused: number }): ReactNode {
  const health = api.useQuery("get", "/v1/dashboard/load", {}, LIVE).data;
  const day = api.useQuery("get", "/v1/executions/throughput", { params: { query: { window: "24h" } } }).data;
  const succeeded = day?.buckets.reduce((sum, { ok }) => sum + ok, 0) ?? 0;
  const failed = day?.buckets.reduce((sum, { err }) => sum + err, 0) ?? 0;
  const silent = health ? health.runners_stale + health.runners_dead : 0;
  const since = day?.buckets[0]?.start;
  const listed = (state: string, since?: string) => pathWith("/executions", { state, since });
  return (
    <Figures
      figures={[
        { name: "Jobs", value: formatCount(jobs), note: paused > 0 && `${formatCount(paused)} paused`, to: "/jobs" },
        { name: "Running", value: health && formatCount(health.running), to: listed("claimed") },
        { name: "Waiting", value: health && formatCount(health.queued), to: listed("queued") },
        {
          name: "Runners online",
          value: health?.runners_online,
          note: silent > 0 && `${silent} silent`,
          to: "/runners",
        },
        { name: "Succeeded in 24 h", value: day && formatCount(succeeded), to: listed("completed", since) },
        {
          name: "Failed in 24 h",
          value: day && formatCount(failed),
          tone: failed > 0 ? "bad" : undefined,
          to: listed("failed,dead", since),
        },
      ]}
    />
  );
}
