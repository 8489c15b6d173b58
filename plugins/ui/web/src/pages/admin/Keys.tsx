import type { ReactNode } from "react";
import { api, client } from "@/api/client";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { confirm } from "@/components/Dialog";
import { Unread } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";

/** The longest life of a key or token. The server counts in hours, so its refusal would not fit a field for days. */
export const MOST_DAYS = 3650;

function revoke({ key_id, key_prefix }: Api["ApiKey"]): void {
  confirm({
    title: `Revoke ${key_prefix}…?`,
    consequence: "Whatever uses this key is locked out at once.",
    verb: "Revoke key",
    action: () => client.DELETE("/v1/api-keys/{id}", { params: { path: { id: key_id } } }),
  });
}

export function Keys({ clients }: { clients: Api["ApiClient"][] }): ReactNode {
  const { data: keys, error } = api.useQuery("get", "/v1/api-keys");
  if (!keys) {
    return <Unread what="The keys" error={error} />;
  }
  const names = new Map(clients.map(({ client_id, name }) => [client_id, name]));
  return (
    keys.length > 0 && (
      <Card title="Keys" flush>
        <Table
          label="Keys"
          rows={keys}
          rowKey={({ key_id }) => key_id}
          columns={[
            {
              title: "Client",
              layout: "fill",
              cell: ({ client_id }) => <span className="name">{names.get(client_id)}</span>,
            },
            { title: "Key", cell: ({ key_prefix }) => <code>{key_prefix}…</code> },
            { title: "Made", minor: true, cell: ({ created_at }) => <Time value={created_at} /> },
            { title: "Last used", cell: ({ last_used_at }) => <Time value={last_used_at} style="relative" /> },
            { title: "Expires", minor: true, cell: ({ expires_at }) => <Time value={expires_at} style="relative" /> },
            {
              title: "Actions",
              layout: "fit",
              cell: (key) =>
                key.revoked_at ? <Badge>Revoked</Badge> : <Button onClick={() => revoke(key)}>Revoke</Button>,
            },
          ]}
        />
      </Card>
    )
  );
}
