import { keepPreviousData } from "@tanstack/react-query";
import { Maximize2 } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation, useNavigate } from "react-router";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { ButtonLink } from "@/components/Button";
import { Chart } from "@/components/Chart";
import { ChoiceFilter } from "@/components/Filters";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { formatTime } from "@/lib/time";
import { pathWith, useFilters } from "@/lib/url";
import { Timeline, TimelineChoices } from "../timeline/Timeline";

/** Picking a bar lists the executions of its stretch of time. */
function usePick(bars: { start: string }[] = []): (index: number) => void {
  const navigate = useNavigate();
  return (index) => {
    const next = bars[index + 1]?.start;
    const until = next && new Date(Date.parse(next) - 1).toISOString();
    void navigate(pathWith("/executions", { since: bars[index]?.start, until }));
  };
}

export function Throughput(): ReactNode {
  const window = (useFilters().get("window") ?? "24h") as Api["Period"];
  const query = api.useQuery(
    "get",
    "/v1/executions/throughput",
    { params: { query: { window } } },
    { placeholderData: keepPreviousData },
  );
  const pick = usePick(query.data?.buckets);
  const periods = [
    ["", "24 h"],
    ["7d", "7 d"],
    ["30d", "30 d"],
  ] as const;
  return (
    <Card title="Throughput" actions={<ChoiceFilter name="window" label="Period" options={periods} />}>
      <Loaded query={query}>
        {({ bucket, buckets }) => (
          <Chart
            summary={`Attempts that succeeded and failed in each ${bucket}`}
            labels={buckets.map(({ start }) =>
              bucket === "hour" ? formatTime(start, "minute") : formatTime(start, "day", "UTC"),
            )}
            series={[
              { name: "Succeeded", tone: "good", values: buckets.map(({ ok }) => ok) },
              { name: "Failed", tone: "bad", values: buckets.map(({ err }) => err) },
            ]}
            onPick={pick}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function TimelineCard(): ReactNode {
  const { search } = useLocation();
  return (
    <Card
      flush
      title="Timeline"
      actions={
        <>
          <TimelineChoices />
          <ButtonLink icon={Maximize2} kind="quiet" aria-label="Open the timeline" to={`/timeline${search}`} />
        </>
      }
    >
      <Timeline short />
    </Card>
  );
}
