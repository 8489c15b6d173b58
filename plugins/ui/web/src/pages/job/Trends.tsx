import { keepPreviousData } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { Chart } from "@/components/Chart";
import { ChoiceFilter } from "@/components/Filters";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { formatCount, plural } from "@/lib/text";
import { formatDuration, formatTime, shownZone } from "@/lib/time";
import { pathWith, useFilters } from "@/lib/url";

const WINDOWS = [
  ["24h", "24 hours"],
  ["7d", "7 days"],
  ["", "30 days"],
] as const;

/** Rounded down, so that 100% means no failure. Null if nothing ended. */
export function successPercent(completed: number, total: number): number | null {
  return total === 0 ? null : Math.floor((completed * 1000) / total) / 10;
}

function rateOf({ completed, failed }: Api["TrendSpan"]): number | null {
  return successPercent(completed, completed + failed);
}

/** The job's success rate and lateness, by the hour or by the day. */
export function Trends({ jobKey }: { jobKey: string }): ReactNode {
  const chosen = useFilters().get("over");
  const window = WINDOWS.find(([name]) => name === chosen)?.[0] || "30d";
  const query = api.useQuery(
    "get",
    "/v1/jobs/{job_key}/trend",
    { params: { path: { job_key: jobKey }, query: { window, tz: shownZone.use() } } },
    { placeholderData: keepPreviousData, refetchInterval: 30_000 },
  );
  return (
    <Card title="Over time" actions={<ChoiceFilter name="over" label="Period" options={WINDOWS} />}>
      <Loaded query={query}>{(trend) => <Charts jobKey={jobKey} {...trend} />}</Loaded>
    </Card>
  );
}

function Charts({ jobKey, total, buckets, sampled }: Api["JobTrend"] & { jobKey: string }): ReactNode {
  const navigate = useNavigate();
  const ended = total.completed + total.failed;
  if (ended === 0 && total.late_max_ms === null) {
    return <p className="muted">It has not run in this time.</p>;
  }
  const unit = buckets.length === 24 ? "hour" : "day";
  const labels = buckets.map(({ start }) => formatTime(start, unit === "hour" ? "minute" : "day"));
  const rates = buckets.map(rateOf);
  const open = (at: number) =>
    void navigate(pathWith("/executions", { job_key: jobKey, from: buckets[at]?.start, before: buckets[at]?.end }));
  return (
    <div className="halves">
      <section className="stack" aria-label="Success rate">
        <p>
          <strong>Success rate</strong>{" "}
          <span className="muted">{ended > 0 && `${rateOf(total)}% of ${plural(ended, "attempt")}`}</span>
        </p>
        <Chart
          summary={`The share of attempts that succeeded in each ${unit}`}
          labels={labels}
          notes={buckets.map(
            ({ completed, failed }) => `${formatCount(completed)} succeeded, ${formatCount(failed)} failed`,
          )}
          series={[
            { name: "Succeeded", tone: "good", values: rates },
            { name: "Failed", tone: "bad", values: rates.map((rate) => (rate === null ? null : 100 - rate)) },
          ]}
          format={(percent) => `${Number(percent.toFixed(1))}%`}
          onPick={open}
        />
      </section>
      <section className="stack" aria-label="Lateness">
        <p>
          <strong title="How long after it was due a run started">Lateness</strong>{" "}
          <span className="muted">
            {total.late_max_ms === null
              ? "None of these runs is on record any more"
              : `usually ${formatDuration(total.late_median_ms)}, at worst ${formatDuration(total.late_max_ms)}`}
            {sampled && ", in a sample of its runs"}
          </span>
        </p>
        <Chart
          summary={`How long after they were due the runs of each ${unit} started`}
          labels={labels}
          overlaid
          series={[
            { name: "Median", tone: "busy", values: buckets.map((span) => span.late_median_ms) },
            { name: "Worst", tone: "plain", values: buckets.map((span) => span.late_max_ms) },
          ]}
          format={formatDuration}
          onPick={open}
        />
      </section>
    </div>
  );
}
