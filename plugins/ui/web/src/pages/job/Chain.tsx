import { Workflow } from "lucide-react";
import { lazy, Suspense, type ReactNode } from "react";
import { api } from "@/api/client";
import { LIVE_LIST } from "@/api/live";
import type { Api } from "@/api/types";
import { Copyable } from "@/components/Copyable";
import { SelectFilter } from "@/components/Filters";
import { Loaded, Loading } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card } from "@/components/Page";
import { Time } from "@/components/Time";
import { formatTime } from "@/lib/time";
import { useFilters } from "@/lib/url";

const ChainGraph = lazy(() => import("./chain/ChainGraph"));

export function Chain({ row: { job, timezone } }: { row: Api["JobRow"] }): ReactNode {
  const params = { path: { job_key: job.job_key }, query: { at: useFilters().get("round") } };
  const query = api.useQuery("get", "/v1/jobs/{job_key}/round", { params }, LIVE_LIST);
  return (
    <Loaded query={query}>
      {({ at, steps, recent }) =>
        steps.length === 0 ? (
          <Card flush>
            <Empty icon={Workflow} title="This job is in no chain">
              <p>To run another job whenever this one has succeeded, give that job this schedule:</p>
              <Copyable text={`after ${job.job_key}`} />
            </Empty>
          </Card>
        ) : (
          <Card
            title={
              at ? (
                <>
                  The round of <Time value={at} zone={timezone} />
                </>
              ) : (
                "Nothing has run yet"
              )
            }
            actions={
              <SelectFilter
                name="round"
                label="Round"
                any="The newest round"
                options={recent.map((one) => [one.at, formatTime(one.at, "weekday") + (one.failed ? " (failed)" : "")])}
              />
            }
          >
            <Suspense fallback={<Loading />}>
              <ChainGraph steps={steps} current={job.job_key} />
            </Suspense>
          </Card>
        )
      }
    </Loaded>
  );
}
