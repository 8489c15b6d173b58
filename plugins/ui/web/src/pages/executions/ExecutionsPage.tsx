import { Activity, Radio } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import { LIVE_LIST, useActivity } from "@/api/live";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { ChipFilter, SearchFilter, SelectFilter, TimeFilter } from "@/components/Filters";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card, Page } from "@/components/Page";
import { HistoryPager, PAGE_SIZE } from "@/components/Pager";
import { Table, type Column } from "@/components/Table";
import { Time } from "@/components/Time";
import { formatTime } from "@/lib/time";
import { timeRange, useFilters } from "@/lib/url";
import { CancelButton } from "./CancelButton";
import { Elapsed, ErrorLink, originOf, StateBadge, STATES } from "./ExecutionParts";

const STATE_OPTIONS = [
  ...Object.entries(STATES).map(([state, { label }]) => [state, label] as const),
  ["failed,dead", "Failed or dead"] as const,
];

const COLUMNS: Column<Api["Execution"]>[] = [
  {
    title: "Job",
    layout: "fill",
    cell: ({ id, job_key }) => (
      <Link className="name" to={`/executions/${id}`}>
        {job_key}
      </Link>
    ),
  },
  { title: "State", cell: ({ state }) => <StateBadge state={state} /> },
  { title: "Due", cell: ({ fire_at }) => <Time value={fire_at} /> },
  { title: "Duration", layout: "end", minor: true, cell: (execution) => <Elapsed execution={execution} /> },
  { title: "Origin", minor: true, cell: (execution) => <span className="muted">{originOf(execution)}</span> },
  { title: "Runner", minor: true, cell: ({ runner_id }) => <span className="muted">{runner_id}</span> },
  { title: "Error", layout: "fill", minor: true, cell: (execution) => <ErrorLink execution={execution} /> },
  { title: "Actions", layout: "fit", minor: true, cell: (execution) => <CancelButton execution={execution} small /> },
];

export default function ExecutionsPage(): ReactNode {
  const filters = useFilters();
  const live = !filters.get("still");
  useActivity(live);
  const { since, until } = timeRange(filters);
  // A bar of the timeline gives an exact range, which is finer than the boxes' minutes.
  const [first, last] = filters.get("due")?.split("/") ?? [];
  const wanted = {
    job_key: filters.get("job_key"),
    job_key_contains: filters.get("search"),
    state: filters.get("state")?.split(",") as Api["ExecutionState"][] | undefined,
    runner_id: filters.get("runner_id"),
    due_since: since ?? first,
    due_until: until ?? last,
    until_id: filters.get("until_id"),
  };
  const runners = api.useQuery("get", "/v1/runners").data ?? [];
  const query = api.useQuery(
    "get",
    "/v1/executions",
    { params: { query: { ...wanted, limit: PAGE_SIZE } } },
    { ...LIVE_LIST, ...(!live && { refetchInterval: false, refetchOnWindowFocus: false }) },
  );
  return (
    <Page
      title="Executions"
      actions={
        <Button
          icon={Radio}
          aria-pressed={live}
          onClick={() => filters.set({ still: live ? "1" : "", until_id: wanted.until_id })}
        >
          Live
        </Button>
      }
    >
      <div className="row">
        {wanted.job_key ? (
          <ChipFilter name="job_key" label="Job" />
        ) : (
          <SearchFilter name="search" label="Search by job" />
        )}
        <SelectFilter name="state" label="State" any="Any state" options={STATE_OPTIONS} />
        <SelectFilter
          name="runner_id"
          label="Runner"
          any="Any runner"
          options={runners.map(({ runner_id }) => [runner_id, runner_id])}
        />
        {first && last ? (
          <ChipFilter name="due" label="Due" shown={`${formatTime(first, "short")} to ${formatTime(last, "short")}`} />
        ) : (
          <>
            <TimeFilter name="since" label="From" />
            <TimeFilter name="until" label="To" />
          </>
        )}
      </div>
      <Card flush>
        <Loaded query={query}>
          {(executions) => (
            <>
              <Table
                label="Executions"
                rows={executions}
                rowKey={({ id }) => id}
                columns={COLUMNS}
                empty={
                  Object.values(wanted).some(Boolean) ? (
                    <Empty icon={Activity} title="No execution matches">
                      <Link to="/executions">Show all executions</Link>
                    </Empty>
                  ) : (
                    <Empty icon={Activity} title="Nothing has run yet">
                      <p>
                        Wait for a schedule to fire, or <Link to="/jobs">pick a job</Link> and run it.
                      </p>
                    </Empty>
                  )
                }
              />
              <HistoryPager ids={executions.map(({ id }) => id)} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
