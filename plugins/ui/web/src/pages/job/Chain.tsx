import { Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import { LIVE } from "@/api/live";
import type { Api } from "@/api/types";
import { Copyable } from "@/components/Copyable";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { jobPath } from "@/lib/url";

const ENDINGS = { success: "succeeded", failure: "failed", always: "ended" };

const idOf = ({ job_key, after, on }: Api["ChainStep"]) => [job_key, on, ...after].join("\n");

function links(keys: string[]): ReactNode {
  return (
    <span className="row">
      {keys.map((key) => (
        <Link key={key} to={jobPath(key)}>
          {key}
        </Link>
      ))}
    </span>
  );
}

export function Chain({ row: { job } }: { row: Api["JobRow"] }): ReactNode {
  const query = api.useQuery("get", "/v1/jobs/{job_key}/chain", { params: { path: { job_key: job.job_key } } }, LIVE);
  return (
    <Card flush>
      <Loaded query={query}>
        {(steps) => (
          <Table
            label="Chain"
            rows={steps}
            rowKey={idOf}
            current={steps.filter(({ job_key }) => job_key === job.job_key).map(idOf)[0]}
            columns={[
              {
                title: "Job",
                cell: ({ job_key }) => (
                  <Link className="name" to={jobPath(job_key)}>
                    {job_key}
                  </Link>
                ),
              },
              { title: "Runs after", cell: ({ after }) => links(after) },
              { title: "Once each has", cell: ({ on }) => ENDINGS[on] },
              { title: "Still waits for", minor: true, cell: ({ waiting_for }) => links(waiting_for) },
            ]}
            empty={
              <Empty icon={Workflow} title="This job is in no chain">
                <p>To run another job whenever this one has succeeded, give that job this schedule:</p>
                <Copyable text={`after ${job.job_key}`} />
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}
