import type { ReactNode } from "react";
import { api, client } from "@/api/client";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { confirm } from "@/components/Dialog";
import { Unread } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { Table, type Column } from "@/components/Table";
import { Time } from "@/components/Time";

const COLUMNS: Column<Api["Retired"]>[] = [
  { title: "Job", layout: "fill", cell: (job) => job.job_key },
  { title: "Vanished", minor: true, cell: (job) => <Time value={job.since} style="relative" /> },
  { title: "Held until", cell: (job) => <Time value={job.until} /> },
  { title: "Waiting runs", cell: (job) => job.held },
  { title: "Actions", layout: "fit", cell: (job) => <Delete job={job} /> },
];

/** The jobs that vanished from their file or code, and may return. */
export function RetiredJobs(): ReactNode {
  const { data: jobs, error } = api.useQuery("get", "/v1/jobs/retired");
  if (!jobs) {
    return <Unread what="The retired jobs" error={error} />;
  }
  return (
    jobs.length > 0 && (
      <Card title="Retired jobs" flush>
        <Table label="Retired jobs" rows={jobs} rowKey={(job) => job.job_key} columns={COLUMNS} empty={null} />
      </Card>
    )
  );
}

function Delete({ job: { job_key } }: { job: Api["Retired"] }): ReactNode {
  const can = useCan(job_key);
  const remove = () =>
    confirm({
      title: `Delete ${job_key}?`,
      consequence: "Its waiting runs are cancelled, and its state and pause go. Its history stays.",
      verb: "Delete job",
      action: () => client.DELETE("/v1/jobs/{job_key}", { params: { path: { job_key } } }),
    });
  return (
    can("jobs:write") && (
      <Button kind="quiet" aria-label={`Delete ${job_key}`} onClick={remove}>
        Delete
      </Button>
    )
  );
}
