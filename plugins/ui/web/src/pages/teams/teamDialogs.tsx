import type { ReactNode } from "react";
import { bodyOf, client } from "@/api/client";
import { invalid } from "@/api/errors";
import type { Api } from "@/api/types";
import { FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { EditDialog, openFresh, type Edit } from "@/components/EditDialog";
import { Input, Select } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { ListInput, listOf } from "@/components/ListFields";
import { warn } from "@/components/Toasts";
import { grantChanges, GrantFields, grantOf } from "../admin/GrantFields";

type Team = Api["Team"];

const ROLES = [
  ["viewer", "Viewer: sees the team's jobs, history and logs"],
  ["operator", "Operator: also changes, runs, cancels and replays"],
  ["admin", "Admin: also manages members, keys, channels and commands"],
] as const;

function open(
  { name }: Team,
  title: string,
  save: (edit: Edit<Team>, values: Values) => Promise<unknown>,
  fields: (team: Team) => ReactNode,
): void {
  const reload = () => bodyOf(client.GET("/v1/teams/{name}", { params: { path: { name } } }));
  openFresh(reload, (team) => (
    <EditDialog title={title} submit="Save" of={team} reload={reload} onSubmit={save}>
      {fields(team)}
    </EditDialog>
  ));
}

function holdingsOf(values: Values) {
  return { job_keys: listOf(values, "job_keys"), runner_ids: listOf(values, "runner_ids") };
}

function Holdings({ team }: { team?: Team }): ReactNode {
  return (
    <div className="fields">
      <ListInput name="job_keys" label="Its jobs" placeholder="shop:*" defaultValue={team?.job_keys} required />
      <ListInput name="runner_ids" label="Its runners" placeholder="shop-*" defaultValue={team?.runner_ids} />
      <GrantFields grant={team?.grant} />
    </div>
  );
}

export function createTeam(): void {
  const save = (values: Values) =>
    client.POST("/v1/teams", { body: { ...holdingsOf(values), grant: grantOf(values), name: values.text("name") } });
  openDialog(
    <FormDialog title="New team" submit="Save" onSubmit={save}>
      <Input name="name" label="Name" required />
      <Holdings />
    </FormDialog>,
  );
}

export function editTeam(team: Team): void {
  const save = ({ seen, changes }: Edit<Team>) =>
    client.PATCH("/v1/teams/{name}", {
      params: { path: { name: team.name } },
      body: { ...changes(holdingsOf), ...grantChanges(changes), if_match: seen.version },
    });
  open(team, `Edit ${team.name}`, save, (fresh) => <Holdings team={fresh} />);
}

/** The API would replace one of this name, which whoever adds one does not expect. */
function newName(values: Values, field: string, taken: string[]): string {
  const name = values.text(field);
  if (taken.some((other) => other.toLowerCase() === name.toLowerCase())) {
    throw invalid(field, `the team has ${name} already`);
  }
  return name;
}

export function setMember(team: Team, old?: Api["Member"]): void {
  const { name } = team;
  async function save({ seen }: Edit<Team>, values: Values) {
    const members = seen.members.map(({ username }) => username);
    const { warning } = await bodyOf(
      client.PUT("/v1/teams/{name}/members/{username}", {
        params: { path: { name, username: old?.username ?? newName(values, "username", members) } },
        body: { role: values.text("role") as Api["Role"], if_match: seen.version },
      }),
    );
    warn(warning);
  }
  open(team, old ? `${old.username} in ${name}` : `Add a member to ${name}`, save, ({ members }) => (
    <>
      {!old && <Input name="username" label="Username" required hint="Of somebody who has an account" />}
      <Select
        name="role"
        label="Role"
        options={ROLES}
        defaultValue={members.find(({ username }) => username === old?.username)?.role}
      />
    </>
  ));
}

export function setChannel(team: Team, old?: string): void {
  const { name } = team;
  function save({ seen }: Edit<Team>, values: Values) {
    const channels = seen.channels.map((channel) => channel.name);
    return client.PUT("/v1/teams/{name}/channels/{channel}", {
      params: { path: { name, channel: old ?? newName(values, "channel", channels) } },
      body: { definition: values.text("definition"), if_match: seen.version },
    });
  }
  open(team, old ? `Replace ${old}` : `Add a channel to ${name}`, save, ({ grant }) => (
    <>
      {!old && <Input name="channel" label="Name" required />}
      <Input
        name="definition"
        label="Definition"
        placeholder="webhook https://hooks.slack.com/…; format slack"
        autoComplete="off"
        required
        hint={`As in a Croniqfile, and never shown again. The team is granted: ${grant.channels.join(", ") || "none yet"}`}
      />
    </>
  ));
}
