import { BellOff } from "lucide-react";
import type { ReactNode } from "react";
import { api, client } from "@/api/client";
import { useCan } from "@/api/rights";
import { Button } from "@/components/Button";
import { openDialog } from "@/components/dialogs";
import { Input } from "@/components/Fields";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { act } from "@/components/Toasts";
import { HoldDialog } from "./HoldDialog";

function mute(): void {
  openDialog(
    <HoldDialog
      title="Mute alerts"
      verb="Mute"
      onHold={(hold, values) =>
        client.POST("/v1/alerts/mutes", { body: { ...hold, job_key: values.text("job_key") || null } })
      }
    >
      <Input name="job_key" label="Jobs" placeholder="billing:*, shop:*" hint="Empty mutes every alert" />
    </HoldDialog>,
  );
}

function end(id: string): void {
  act(() => client.DELETE("/v1/alerts/mutes/{id}", { params: { path: { id } } }), "The mute has ended");
}

export function Mutes(): ReactNode {
  const writable = useCan()("alerts:write");
  const query = api.useQuery("get", "/v1/alerts/mutes");
  return (
    <Card
      title="Mutes"
      actions={
        writable && (
          <Button icon={BellOff} onClick={mute}>
            Mute…
          </Button>
        )
      }
      flush
    >
      <Loaded query={query}>
        {(mutes) => (
          <Table
            label="Mutes"
            rows={mutes}
            rowKey={({ id }) => id}
            columns={[
              {
                title: "Jobs",
                layout: "fill",
                cell: ({ job_key, unmatched }) => (
                  <>
                    <span className="name">{job_key ?? "all"}</span>
                    {unmatched.length > 0 && (
                      <div className="wrap" data-tone="warn">
                        <small>No job matches {unmatched.join(", ")}</small>
                      </div>
                    )}
                  </>
                ),
              },
              { title: "Rule", minor: true, cell: ({ rule_name }) => rule_name ?? "all" },
              {
                title: "Set by",
                layout: "fill",
                minor: true,
                cell: ({ created_by, note }) => [created_by, note].filter(Boolean).join(": "),
              },
              { title: "From", minor: true, cell: ({ from }) => <Time value={from} /> },
              { title: "Until", cell: ({ until }) => <Time value={until} /> },
              writable && {
                title: "Actions",
                layout: "fit",
                cell: ({ id }) => <Button onClick={() => end(id)}>End</Button>,
              },
            ]}
            empty={
              <p className="card-body muted">
                None. A mute holds back the alerts of some or all jobs during planned work.
              </p>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}
