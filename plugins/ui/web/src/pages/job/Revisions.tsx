import { keepPreviousData } from "@tanstack/react-query";
import { History } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { ButtonLink } from "@/components/Button";
import { Loaded } from "@/components/Loaded";
import { Empty, Notice } from "@/components/Notice";
import { Card } from "@/components/Page";
import { Time } from "@/components/Time";
import { useFilters } from "@/lib/url";
import { TextDiff } from "./TextDiff";

const ACTIONS: Record<string, string> = {
  "job.create": "Created",
  "job.rename": "Renamed",
  "job.delete": "Deleted",
  "job.register": "Registered from code",
  "job.retire": "Taken out of the code",
  "schedule.create": "Schedule added",
  "schedule.update": "Schedule edited",
  "schedule.delete": "Schedule deleted",
  "calendar.create": "Its calendar was created",
  "calendar.update": "Its calendar was edited",
  "calendar.delete": "Its calendar was deleted",
  "config.reload": "Croniqfile reloaded",
};

function titleOf({ action, by, source, before }: Api["Revision"]): string {
  const who = by ? ` by ${by}` : "";
  if (action?.startsWith("source.")) {
    const verb = { "source.rollback": "rolled back", "source.delete": "deleted" }[action] ?? "applied";
    return `${source ? `Source ${source}` : "A source"} ${verb}${who}`;
  }
  if (action) {
    return (ACTIONS[action] ?? "Edited") + who;
  }
  if (source) {
    return source === "server" ? "Read from the Croniqfile" : `Read from the source ${source}`;
  }
  return before === null ? "First recorded" : "Changed by the server";
}

export function Revisions({ row: { job } }: { row: Api["JobRow"] }): ReactNode {
  const filters = useFilters();
  const until_id = filters.get("until_id");
  const query = api.useQuery(
    "get",
    "/v1/jobs/{job_key}/revisions",
    { params: { path: { job_key: job.job_key }, query: { until_id } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Loaded query={query}>
      {({ revisions, next }) => (
        <>
          {revisions.length === 0 && !next && <Empty icon={History} title="No older revision is kept" />}
          {revisions.map((revision) => (
            <Card key={revision.revision_id} title={titleOf(revision)} actions={<Time value={revision.created_at} />}>
              {revision.hidden_change && (
                <Notice tone="plain">A hidden value of its command changed. Revisions keep no secrets.</Notice>
              )}
              <TextDiff before={revision.before ?? undefined} after={revision.after} />
            </Card>
          ))}
          <div className="row">
            {until_id && <ButtonLink to={filters.with({ until_id: undefined })}>Newest</ButtonLink>}
            {next && <ButtonLink to={filters.with({ until_id: next })}>Older</ButtonLink>}
          </div>
        </>
      )}
    </Loaded>
  );
}
