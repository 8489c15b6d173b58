import { KeyRound, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api, bodyOf, client } from "@/api/client";
import { useCan, useLeads } from "@/api/rights";
import type { Api } from "@/api/types";
import { Badge, Tags } from "@/components/Badge";
import { Button } from "@/components/Button";
import { confirm, FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { EditDialog, openFresh, type Edit } from "@/components/EditDialog";
import { Input, Select } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { ListInput, listOf } from "@/components/ListFields";
import { Loaded } from "@/components/Loaded";
import { Menu } from "@/components/Menu";
import { Empty } from "@/components/Notice";
import { Card } from "@/components/Page";
import { showSecret } from "@/components/showSecret";
import { Table } from "@/components/Table";
import { act } from "@/components/Toasts";
import { GrantFields, grantOf } from "./GrantFields";
import { Keys, MOST_DAYS } from "./Keys";
import { RUNNER_SCOPES, ScopeChecks } from "./ScopeChecks";
import { TrustedIssuers } from "./TrustedIssuers";

type Client = Api["ApiClient"];

export function Clients(): ReactNode {
  const query = api.useQuery("get", "/v1/api-clients");
  return (
    <>
      <Card
        title="API clients"
        actions={
          <Button icon={Plus} onClick={create}>
            New client
          </Button>
        }
        flush
      >
        <Loaded query={query}>
          {(clients) => (
            <Table
              label="API clients"
              rows={clients}
              rowKey={({ client_id }) => client_id}
              columns={[
                {
                  title: "Client",
                  layout: "fill",
                  cell: ({ name, managed_by }) => (
                    <>
                      <span className="name">{name}</span> {managed_by === "env" && <Tags tags={["environment"]} />}
                    </>
                  ),
                },
                {
                  title: "State",
                  cell: ({ is_active }) => (is_active ? <Badge tone="good">Active</Badge> : <Badge>Inactive</Badge>),
                },
                {
                  title: "Scopes",
                  minor: true,
                  cell: ({ scopes }) => <div className="wrap muted">{scopes.join(", ")}</div>,
                },
                {
                  title: "Jobs",
                  minor: true,
                  cell: ({ job_keys, team }) => (
                    <div className="wrap muted">{job_keys.join(", ") || (team ? `those of ${team}` : "all")}</div>
                  ),
                },
                { title: "Actions", layout: "fit", cell: (one) => one.managed_by === "api" && <Actions of={one} /> },
              ]}
              empty={
                <Empty icon={KeyRound} title="No API clients">
                  <p>Runners and scripts act as a client, with its scopes. Create one to get its first key.</p>
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
      <Keys clients={query.data ?? []} />
      <TrustedIssuers clients={query.data ?? []} />
    </>
  );
}

async function makeKey({ client_id, name }: Client, expires_in_hours?: number): Promise<void> {
  const { raw_key } = await bodyOf(client.POST("/v1/api-keys", { body: { client_id, expires_in_hours } }));
  showSecret(`A key for ${name}`, raw_key);
}

function askForKey(of: Client): void {
  const save = (values: Values) => makeKey(of, Number(values.text("expires_in_hours")) * 24 || undefined);
  openDialog(
    <FormDialog title={`New key for ${of.name}`} submit="Create key" onSubmit={save}>
      <Input
        name="expires_in_hours"
        label="Days until it expires"
        type="number"
        min={1}
        max={MOST_DAYS}
        hint="Empty means never"
      />
    </FormDialog>,
  );
}

function TeamChoice({ team }: { team?: string | null }): ReactNode {
  const leads = useLeads();
  const outside = useCan()("admin") ? [["", "None"] as const] : [];
  const teams = (api.useQuery("get", "/v1/teams").data ?? []).map(({ name }) => name).filter(leads);
  const names = [...new Set([...(team ? [team] : []), ...teams])];
  return (
    names.length > 0 && (
      <Select
        name="team"
        label="Team"
        options={[...outside, ...names.map((name) => [name, name] as const)]}
        defaultValue={team || undefined}
        hint="A team's client has at most the team's jobs, runners and grant"
      />
    )
  );
}

function read(values: Values) {
  return {
    name: values.text("name"),
    scopes: values.all("scopes") as Api["Scope"][],
    job_keys: listOf(values, "job_keys"),
    capabilities: listOf(values, "capabilities"),
    runner_ids: listOf(values, "runner_ids"),
    team: values.text("team"),
    grant: grantOf(values),
  };
}

type Draft = ReturnType<typeof read>;

function draftOf({ name, scopes, job_keys, capabilities, runner_ids, team, grant }: Client): Draft {
  return { name, scopes, job_keys, capabilities, runner_ids, team: team ?? "", grant };
}

function create(): void {
  async function save(values: Values) {
    const body = { ...read(values), team: values.text("team") || undefined };
    await makeKey(await bodyOf(client.POST("/v1/api-clients", { body })));
  }
  openDialog(
    <FormDialog title="New API client" submit="Create with a key" onSubmit={save}>
      <ClientFields />
    </FormDialog>,
  );
}

function edit(old: Client): void {
  const id = old.client_id;
  const reload = async () => (await bodyOf(client.GET("/v1/api-clients"))).find((one) => one.client_id === id) ?? old;
  const save = ({ seen, changes }: Edit<Client, Draft>) =>
    client.PUT("/v1/api-clients/{id}", {
      params: { path: { id } },
      body: { ...changes, if_match: seen.version },
    });
  openFresh(reload, (fresh) => (
    <EditDialog title={`Edit ${fresh.name}`} submit="Save" of={fresh} {...{ reload, draftOf, read }} onSubmit={save}>
      {(draft) => <ClientFields old={draft} />}
    </EditDialog>
  ));
}

function ClientFields({ old }: { old?: Draft }): ReactNode {
  return (
    <>
      <Input
        name="name"
        label="Name"
        defaultValue={old?.name}
        required
        hint={!old && "The scopes that are ticked at first are those of a runner."}
      />
      <TeamChoice team={old?.team} />
      <ScopeChecks checked={old?.scopes ?? RUNNER_SCOPES} />
      <div className="fields">
        <ListInput
          name="job_keys"
          label="Only these jobs"
          placeholder="billing:*"
          defaultValue={old?.job_keys}
          limit
          hint="Empty means all"
        />
        <ListInput
          name="capabilities"
          label="Only these capabilities"
          defaultValue={old?.capabilities}
          limit
          hint="Empty means any"
        />
        <ListInput
          name="runner_ids"
          label="Only these runner ids"
          placeholder="worker-*"
          defaultValue={old?.runner_ids}
          limit
          hint="Empty means any, but a limited client then gets no pinned jobs"
        />
        <GrantFields grant={old?.grant} />
      </div>
    </>
  );
}

function Actions({ of }: { of: Client }): ReactNode {
  const params = { path: { id: of.client_id } };
  const setActive = (is_active: boolean) => client.PUT("/v1/api-clients/{id}", { params, body: { is_active } });
  const consequence = "Its keys stop working at once, for runners that are connected too.";
  return (
    <Menu
      label={`More for ${of.name}`}
      items={[
        { label: "New key", onClick: () => askForKey(of) },
        { label: "Edit", onClick: () => edit(of) },
        of.is_active
          ? {
              label: "Deactivate",
              onClick: () =>
                confirm({
                  title: `Deactivate ${of.name}?`,
                  consequence,
                  verb: "Deactivate",
                  action: () => setActive(false),
                }),
            }
          : { label: "Activate", onClick: () => act(() => setActive(true)) },
        {
          label: "Delete",
          danger: true,
          onClick: () =>
            confirm({
              title: `Delete ${of.name}?`,
              consequence,
              verb: "Delete client",
              action: () => client.DELETE("/v1/api-clients/{id}", { params }),
            }),
        },
      ]}
    />
  );
}
