import { History } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api, client } from "@/api/client";
import { LIVE } from "@/api/live";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { confirm } from "@/components/Dialog";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { ZoneSwitch } from "@/components/ZoneSwitch";
import { formatCount, humanize } from "@/lib/text";
import { jobPath, pathWith } from "@/lib/url";
import { BackfillForm } from "./BackfillForm";

const TONES = { dry_run: "plain", running: "busy", completed: "good", cancelled: "plain" } as const;

function cancel(id: string): void {
  confirm({
    title: "Cancel this backfill?",
    consequence: "The slots that run now are cancelled, and the rest do not start.",
    verb: "Cancel backfill",
    action: () => client.POST("/v1/backfills/{id}/cancel", { params: { path: { id } } }),
  });
}

export function Backfills({ row }: { row: Api["JobRow"] }): ReactNode {
  const { job, timezone } = row;
  const can = useCan(job.job_key);
  const query = api.useQuery(
    "get",
    "/v1/jobs/{job_key}/backfills",
    { params: { path: { job_key: job.job_key } } },
    LIVE,
  );
  return (
    <div className={can("jobs:trigger") ? "with-aside" : undefined}>
      <Card title="Backfills" actions={<ZoneSwitch zone={timezone} />} flush>
        <Loaded query={query}>
          {(backfills) => (
            <Table
              label="Backfills"
              rows={backfills}
              rowKey={({ id }) => id ?? ""}
              columns={[
                {
                  title: "Range",
                  layout: "fill",
                  cell: ({ from, to }) => (
                    <div className="wrap">
                      <Time value={from} zone={timezone} /> to <Time value={to} zone={timezone} />
                    </div>
                  ),
                },
                { title: "State", cell: ({ state }) => <Badge tone={TONES[state]}>{humanize(state)}</Badge> },
                { title: "Progress", cell: (backfill) => <Progress backfill={backfill} zone={timezone} /> },
                { title: "Started by", minor: true, cell: ({ created_by }) => created_by },
                can("executions:cancel") && {
                  title: "Actions",
                  layout: "fit",
                  cell: ({ id, state }) =>
                    id && state === "running" && <Button onClick={() => cancel(id)}>Cancel</Button>,
                },
              ]}
              empty={
                <Empty icon={History} title="No backfills">
                  <p>
                    A backfill runs the planned times of a range in the past, in order, each as if it were that time.
                  </p>
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
      {can("jobs:trigger") && <BackfillForm row={row} />}
    </div>
  );
}

function Progress({ backfill, zone }: { backfill: Api["Backfill"]; zone: Api["JobRow"]["timezone"] }): ReactNode {
  const { job_key, succeeded, failed, total, failed_slots, held_by } = backfill;
  return (
    <span className="row">
      <progress aria-hidden value={succeeded + failed} max={Math.max(1, total)} />
      {formatCount(succeeded + failed)} of {formatCount(total)}
      {failed > 0 && (
        <Link data-tone="bad" to={pathWith(jobPath(job_key, "why"), { at: failed_slots[0] })}>
          {formatCount(failed)} failed
        </Link>
      )}
      {failed_slots.slice(0, 3).map((slot) => (
        <Link key={slot} to={pathWith(jobPath(job_key, "why"), { at: slot })}>
          <Time value={slot} zone={zone} />
        </Link>
      ))}
      {held_by.length > 0 && <span>Held by the pause of {held_by.join(", ")}</span>}
    </span>
  );
}
