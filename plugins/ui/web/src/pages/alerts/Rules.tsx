import type { ReactNode } from "react";
import { api, client } from "@/api/client";
import { EVERY_JOB, useCan, useRights } from "@/api/rights";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { openDialog } from "@/components/dialogs";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { act } from "@/components/Toasts";
import { humanize } from "@/lib/text";
import { HoldDialog } from "./HoldDialog";

function snooze(name: string): void {
  openDialog(
    <HoldDialog
      title={`Snooze the rule ${name}`}
      verb="Snooze"
      onHold={(body) => client.POST("/v1/alerts/rules/{name}/snooze", { params: { path: { name } }, body })}
    />,
  );
}

function restore(name: string): void {
  act(
    () => client.DELETE("/v1/alerts/rules/{name}/override", { params: { path: { name } } }),
    `${name} follows the Croniqfile again`,
  );
}

export function Rules(): ReactNode {
  const forAll = useCan(EVERY_JOB)("alerts:write");
  const own = useRights()
    .filter(({ scopes }) => scopes.includes("alerts:write"))
    .flatMap(({ team }) => (team ? [`default@${team}`] : []));
  const query = api.useQuery("get", "/v1/alerts/config");
  const overrideOf = (name: string) => query.data?.overrides.find(({ rule_name }) => rule_name === name);
  return (
    <Card title="Rules" flush>
      <Loaded query={query}>
        {({ rules }) => (
          <Table
            label="Rules"
            rows={rules}
            rowKey={({ name, channels }) => [name, ...channels].join()}
            columns={[
              { title: "Rule", layout: "fill", cell: ({ name }) => <span className="name">{name}</span> },
              {
                title: "When",
                minor: true,
                cell: ({ when }) => <div className="wrap muted">{when.map(humanize).join(", ")}</div>,
              },
              { title: "Jobs", minor: true, cell: ({ job_keys }) => job_keys.join(", ") || "all" },
              { title: "Channels", minor: true, cell: ({ channels }) => channels.join(", ") },
              { title: "State", cell: ({ name }) => <RuleState override={overrideOf(name)} /> },
              (forAll || own.length > 0) && {
                title: "Actions",
                layout: "fit",
                cell: ({ name }) =>
                  (forAll || own.includes(name)) &&
                  (overrideOf(name) ? (
                    <Button onClick={() => restore(name)}>Restore</Button>
                  ) : (
                    <Button onClick={() => snooze(name)}>Snooze</Button>
                  )),
              },
            ]}
            empty={
              <p className="card-body muted">
                None. A channel in the Croniqfile's alerts block brings a quiet default rule.
              </p>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}

function RuleState({ override }: { override: Api["AlertOverride"] | undefined }): ReactNode {
  if (!override) {
    return <Badge tone="good">Active</Badge>;
  }
  return (
    <span title={[override.created_by, override.note].filter(Boolean).join(": ")}>
      <Badge tone="warn">
        {humanize(override.mode)} {override.throttle}
        {override.until && (
          <span>
            ends <Time value={override.until} style="relative" />
          </span>
        )}
      </Badge>
    </span>
  );
}
