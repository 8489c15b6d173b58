import { Plus, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { api, client } from "@/api/client";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { confirm, FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { Input, Select } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { MapInput, mapOf } from "@/components/ListFields";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { ROOT_URL } from "@/lib/root";
import { formatPairs } from "@/lib/text";

export function TrustedIssuers({ clients }: { clients: Api["ApiClient"][] }): ReactNode {
  const query = api.useQuery("get", "/v1/trusted-issuers");
  const names = new Map(clients.map(({ client_id, name }) => [client_id, name]));
  const own = clients.filter(({ managed_by }) => managed_by === "api");
  return (
    own.length > 0 && (
      <Card
        title="Trusted issuers"
        actions={
          <Button icon={Plus} onClick={() => create(own)}>
            New rule
          </Button>
        }
        flush
      >
        <Loaded query={query}>
          {(rules) => (
            <Table
              label="Trusted issuers"
              rows={rules}
              rowKey={({ rule_id }) => rule_id}
              columns={[
                { title: "Client", cell: ({ client_id }) => <span className="name">{names.get(client_id)}</span> },
                { title: "Issuer", minor: true, cell: ({ issuer }) => issuer },
                { title: "Audience", minor: true, cell: ({ audience }) => audience },
                {
                  title: "Claims",
                  layout: "fill",
                  cell: ({ claims }) => <div className="wrap muted">{formatPairs(claims)}</div>,
                },
                {
                  title: "Last used",
                  minor: true,
                  cell: ({ last_used_at }) => <Time value={last_used_at} style="relative" />,
                },
                {
                  title: "Actions",
                  layout: "fit",
                  cell: (rule) => <Button onClick={() => remove(rule)}>Delete</Button>,
                },
              ]}
              empty={
                <Empty icon={ShieldCheck} title="No issuer is trusted">
                  <p>With a rule here, a job in GitHub Actions or GitLab CI acts as a client, and stores no key.</p>
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    )
  );
}

function create(clients: Api["ApiClient"][]): void {
  function save(values: Values) {
    const body = {
      client_id: values.text("client_id"),
      issuer: values.text("issuer"),
      audience: values.text("audience"),
      claims: mapOf(values, "claims"),
    };
    return client.POST("/v1/trusted-issuers", { body });
  }
  openDialog(
    <FormDialog title="Trust an issuer's tokens" submit="Create rule" onSubmit={save}>
      <Select
        name="client_id"
        label="They act as"
        options={clients.map(({ client_id, name }) => [client_id, name] as const)}
      />
      <Input name="issuer" label="Issuer" defaultValue="https://token.actions.githubusercontent.com" required />
      <Input
        name="audience"
        label="Audience"
        defaultValue={ROOT_URL}
        hint="The address by which CI reaches this server"
        required
      />
      <MapInput
        name="claims"
        label="Claims"
        placeholder={["repository", "acme/shop"]}
        hint="A token must have them all. A value may hold *."
      />
    </FormDialog>,
  );
}

function remove({ rule_id }: Api["TrustRule"]): void {
  confirm({
    title: "Delete this rule?",
    consequence: "Its tokens stop working at once.",
    verb: "Delete rule",
    action: () => client.DELETE("/v1/trusted-issuers/{id}", { params: { path: { id: rule_id } } }),
  });
}
