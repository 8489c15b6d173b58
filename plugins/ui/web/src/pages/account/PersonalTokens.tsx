import { KeyRound, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api, bodyOf, client } from "@/api/client";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { confirm, FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { Input } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card } from "@/components/Page";
import { showSecret } from "@/components/showSecret";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { MOST_DAYS } from "../admin/Keys";
import { ScopeChecks } from "../admin/ScopeChecks";

export function PersonalTokens(): ReactNode {
  const query = api.useQuery("get", "/v1/users/me/tokens");
  return (
    <Card
      title="Personal tokens"
      actions={
        <Button icon={Plus} onClick={create}>
          New token
        </Button>
      }
      flush
    >
      <Loaded query={query}>
        {(tokens) => (
          <Table
            label="Personal tokens"
            rows={tokens}
            rowKey={({ token_id }) => token_id}
            columns={[
              { title: "Name", layout: "fill", cell: ({ name }) => <span className="name">{name}</span> },
              {
                title: "Scopes",
                minor: true,
                cell: ({ scopes }) => <div className="wrap muted">{scopes.join(", ")}</div>,
              },
              {
                title: "Last used",
                minor: true,
                cell: ({ last_used_at }) => <Time value={last_used_at} style="relative" />,
              },
              { title: "Expires", cell: ({ expires_at }) => <Time value={expires_at} style="relative" /> },
              {
                title: "Actions",
                layout: "fit",
                cell: (token) => <Button onClick={() => revoke(token)}>Revoke</Button>,
              },
            ]}
            empty={
              <Empty icon={KeyRound} title="No personal tokens">
                <p>A token lets the command line or a script act as you. Pass it as CRONIQ_API_KEY.</p>
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}

function create(): void {
  async function save(values: Values) {
    const days = values.text("expires_in_hours");
    const body = {
      name: values.text("name"),
      scopes: values.all("scopes") as Api["Scope"][],
      expires_in_hours: days ? Number(days) * 24 : null,
    };
    const { token = "" } = await bodyOf(client.POST("/v1/users/me/tokens", { body }));
    showSecret(`The token ${body.name}`, token);
  }
  openDialog(
    <FormDialog title="New personal token" submit="Create token" onSubmit={save}>
      <div className="fields">
        <Input name="name" label="Name" placeholder="laptop" required />
        <Input
          name="expires_in_hours"
          label="Days until it expires"
          type="number"
          min={1}
          max={MOST_DAYS}
          defaultValue={90}
          hint="Empty means never"
        />
      </div>
      <ScopeChecks checked={["jobs:read", "executions:read"]} />
    </FormDialog>,
  );
}

function revoke({ token_id, name }: Api["PersonalToken"]): void {
  confirm({
    title: `Revoke ${name}?`,
    consequence: "Whatever uses this token is locked out at once.",
    verb: "Revoke token",
    action: () => client.DELETE("/v1/users/me/tokens/{id}", { params: { path: { id: token_id } } }),
  });
}
