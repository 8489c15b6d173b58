import { keepPreviousData } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import { LIVE } from "@/api/live";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { Facts } from "@/components/Facts";
import { TimeFilter } from "@/components/Filters";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { Prose, Time } from "@/components/Time";
import { ZoneSwitch } from "@/components/ZoneSwitch";
import { humanize } from "@/lib/text";
import { useFilters } from "@/lib/url";
import { StateBadge } from "../executions/ExecutionParts";
import { NextStep } from "./NextStep";

export function Why({ row: { job, timezone } }: { row: Api["JobRow"] }): ReactNode {
  const at = useFilters().get("at");
  const query = api.useQuery(
    "get",
    "/v1/jobs/{job_key}/explain",
    { params: { path: { job_key: job.job_key }, query: { at } } },
    { ...LIVE, placeholderData: keepPreviousData },
  );
  return (
    <div className="narrow">
      <Card
        title={at ? "What happened then" : "How it stands now"}
        actions={
          <>
            <TimeFilter name="at" label="Ask about" />
            <ZoneSwitch zone={timezone} />
          </>
        }
      >
        <Loaded query={query}>
          {({ reason, message, next_step, scheduled_for, execution, next_fire_at }) => (
            <Facts
              facts={[
                ["Reason", <Badge tone={reason.startsWith("waiting") ? "warn" : "plain"}>{humanize(reason)}</Badge>],
                [
                  "Answer",
                  <strong>
                    <Prose text={message} zone={timezone} />
                  </strong>,
                ],
                ["Next step", next_step && <NextStep text={next_step} job={job} />],
                ["Planned for", scheduled_for && <Time value={scheduled_for} zone={timezone} />],
                [
                  "Execution",
                  execution && (
                    <Link to={`/executions/${execution.id}`}>
                      Attempt {execution.attempt} <StateBadge state={execution.state} />
                    </Link>
                  ),
                ],
                ["Next fire", next_fire_at && <Time value={next_fire_at} zone={timezone} />],
              ]}
            />
          )}
        </Loaded>
      </Card>
    </div>
  );
}
