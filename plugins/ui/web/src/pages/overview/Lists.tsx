import { Activity, Clock } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import { LIVE } from "@/api/live";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { jobPath } from "@/lib/url";
import { Elapsed, StateBadge } from "../executions/ExecutionParts";

const ROWS = 6;

export function Latest(): ReactNode {
  const query = api.useQuery("get", "/v1/executions", { params: { query: { limit: ROWS } } }, LIVE);
  return (
    <Card title="Latest executions" actions={<Link to="/executions">All executions</Link>} flush>
      <Loaded query={query}>
        {(executions) => (
          <Table
            label="Latest executions"
            rows={executions}
            rowKey={({ id }) => id}
            columns={[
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
              { title: "Duration", layout: "end", cell: (execution) => <Elapsed execution={execution} /> },
            ]}
            empty={
              <Empty icon={Activity} title="Nothing has run yet">
                <p>Wait for a schedule to fire, or open a job and run it.</p>
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}

export function UpNext(): ReactNode {
  const query = api.useQuery(
    "get",
    "/v1/dashboard/jobs",
    { params: { query: { show: "upcoming", limit: ROWS } } },
    LIVE,
  );
  return (
    <Card title="Up next" actions={<Link to="/jobs?show=upcoming">All upcoming</Link>} flush>
      <Loaded query={query}>
        {({ jobs }) => (
          <Table
            label="Up next"
            rows={jobs}
            rowKey={({ job }) => job.job_key}
            columns={[
              {
                title: "Job",
                layout: "fill",
                cell: ({ job }) => (
                  <Link className="name" to={jobPath(job.job_key)}>
                    {job.job_key}
                  </Link>
                ),
              },
              { title: "At", cell: ({ job, timezone }) => <Time value={job.next_fire_at} zone={timezone} /> },
              {
                title: "Fires",
                layout: "end",
                cell: ({ job, timezone }) => <Time value={job.next_fire_at} zone={timezone} style="relative" />,
              },
            ]}
            empty={
              <Empty icon={Clock} title="No fire is planned">
                <p>Give a job a schedule, or resume one that is paused.</p>
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}
