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
import { useFilters } from "@/lib/url";

const PARAMETERS = ["actor_id", "action", "target_id", "since", "until", "until_id"];

export function Audit(): ReactNode {
  const filters = useFilters();
  const wanted = Object.fromEntries(PARAMETERS.map((name) => [name, filters.get(name)]));
  const query = api.useQuery(
    "get",
    "/v1/audit",
    { params: { query: { ...wanted, limit: PAGE_SIZE } } },
    { placeholderData: keepPreviousData },
  );
  const names = useNames();
  const narrowing = (event: Api["AuditEvent"], name: "actor_id" | "action" | "target_id") => (
    <Link className="name" title="Show only these" to={filters.with({ [name]: event[name], until_id: undefined })}>
      {names.get(event[name]) ?? event[name]}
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
                  { title: "Who", cell: (event) => narrowing(event, "actor_id") },
                  { title: "Action", cell: (event) => narrowing(event, "action") },
                  { title: "Target", layout: "fill", cell: (event) => narrowing(event, "target_id") },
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

/** The log holds ids. Those of accounts that still exist are shown by name. */
function useNames(): Map<string, string> {
  const users = api.useQuery("get", "/v1/users").data ?? [];
  const clients = api.useQuery("get", "/v1/api-clients").data ?? [];
  return new Map([
    ...users.map(({ user_id, username }) => [user_id, username] as const),
    ...clients.map(({ client_id, name }) => [client_id, name] as const),
  ]);
}

function Change({ json }: { json: string }): ReactNode {
  return (
    <details className="change">
      <summary className="mono muted">{json}</summary>
      <pre>{JSON.stringify(JSON.parse(json), null, 2)}</pre>
    </details>
  );
}
