import { keepPreviousData } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { ChipFilter, TimeFilter } from "@/components/Filters";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card } from "@/components/Page";
import { HistoryPager, PAGE_SIZE } from "@/components/Pager";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { timeRange, useFilters } from "@/lib/url";

const PARAMETERS = ["actor_id", "action", "target_id", "until_id"];

export function Audit(): ReactNode {
  const filters = useFilters();
  const wanted = Object.fromEntries(PARAMETERS.map((name) => [name, filters.get(name)]));
  const query = api.useQuery(
    "get",
    "/v1/audit",
    { params: { query: { ...wanted, ...timeRange(filters), limit: PAGE_SIZE } } },
    { placeholderData: keepPreviousData },
  );
  const narrowing = (event: Api["AuditEvent"], name: "actor_id" | "action" | "target_id", text: string) => (
    <Link className="name" title="Show only these" to={filters.with({ [name]: event[name], until_id: undefined })}>
      {text}
    </Link>
  );
  return (
    <>
      <div className="row">
        <TimeFilter name="since" label="From" />
        <TimeFilter name="until" label="To" />
        <ChipFilter name="actor_id" label="Who" />
        <ChipFilter name="action" label="Action" />
        <ChipFilter name="target_id" label="Target" />
      </div>
      <Card flush>
        <Loaded query={query}>
          {(events) => (
            <>
              <Table
                label="Audit log"
                rows={events}
                rowKey={({ event_id }) => event_id}
                columns={[
                  { title: "When", cell: ({ created_at }) => <Time value={created_at} /> },
                  { title: "Who", cell: (event) => narrowing(event, "actor_id", event.actor_name) },
                  { title: "Action", cell: (event) => narrowing(event, "action", event.action) },
                  {
                    title: "Target",
                    layout: "fill",
                    cell: (event) => narrowing(event, "target_id", event.target_name),
                  },
                  {
                    title: "Change",
                    layout: "fill",
                    minor: true,
                    cell: ({ diff_json }) => diff_json && <Change json={diff_json} />,
                  },
                ]}
                empty={<Empty icon={ScrollText} title="No entry matches" />}
              />
              <HistoryPager ids={events.map(({ event_id }) => event_id)} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}

/** Such as "role: viewer → admin". */
function inWords(change: unknown): string {
  const shown = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value ?? null));
  if (typeof change !== "object" || change === null) {
    return shown(change);
  }
  return Object.entries(change as Record<string, unknown>)
    .map(([name, value]) =>
      typeof value === "object" && value !== null && "from" in value && "to" in value
        ? `${name}: ${shown(value.from)} → ${shown(value.to)}`
        : `${name}: ${shown(value)}`,
    )
    .join("; ");
}

function Change({ json }: { json: string }): ReactNode {
  return (
    <details className="change">
      <summary className="mono muted">{inWords(JSON.parse(json)) || "Nothing"}</summary>
      <pre>{JSON.stringify(JSON.parse(json), null, 2)}</pre>
    </details>
  );
}
