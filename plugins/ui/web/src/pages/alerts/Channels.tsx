import type { ReactNode } from "react";
import { api, bodyOf, client } from "@/api/client";
import { invalid } from "@/api/errors";
import { useCan, useLeads } from "@/api/rights";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Unread } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { act } from "@/components/Toasts";

async function sendSample(name: string): Promise<void> {
  const { state, error, recipients } = await bodyOf(
    client.POST("/v1/alerts/channels/{name}/test", { params: { path: { name } } }),
  );
  if (state !== "delivered") {
    const whom = recipients.length > 0 ? `everyone on ${name}` : name;
    throw invalid("name", `the sample did not reach ${whom}: ${error}`);
  }
}

export function testChannel(name: string): void {
  act(() => sendSample(name), `A sample reached ${name}`);
}

export function Channels(): ReactNode {
  const can = useCan();
  const leads = useLeads();
  const { data, error } = api.useQuery("get", "/v1/alerts/config");
  if (!data) {
    return <Unread what="The channels" error={error} />;
  }
  const { channels } = data;
  return (
    channels.length > 0 && (
      <Card title="Channels" flush>
        <Table
          label="Channels"
          rows={channels}
          rowKey={({ name }) => name}
          columns={[
            {
              title: "Channel",
              layout: "fill",
              cell: ({ name, kind }) => (
                <>
                  <span className="name">{name}</span> <span className="muted">{kind}</span>
                </>
              ),
            },
            { title: "Leads to", layout: "fill", minor: true, cell: ({ target }) => <code>{target}</code> },
            {
              title: "State",
              cell: ({ problem }) =>
                problem ? (
                  <div className="wrap" data-tone="bad">
                    {problem}
                  </div>
                ) : (
                  <Badge tone="good">Ready</Badge>
                ),
            },
            { title: "Pending", layout: "end", minor: true, cell: ({ pending }) => pending },
            can("alerts:write") && {
              title: "Actions",
              layout: "fit",
              cell: ({ name }) =>
                leads(name.split("@")[1] ?? "") && <Button onClick={() => testChannel(name)}>Test</Button>,
            },
          ]}
        />
      </Card>
    )
  );
}
