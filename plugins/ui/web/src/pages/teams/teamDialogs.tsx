import type { ReactNode } from "react";
import { bodyOf, client } from "@/api/client";
import { invalid } from "@/api/errors";
import type { Api } from "@/api/types";
import { FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { EditDialog, openFresh, type Drafting, type Edit } from "@/components/EditDialog";
import { Input, Select } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { ListInput, listOf } from "@/components/ListFields";
import { warn } from "@/components/Toasts";
import { GrantFields, grantOf } from "../admin/GrantFields";

type Team = Api["Team"];

const ROLES = [
  ["viewer", "Viewer: sees the team's jobs, history and logs"],
  ["operator", "Operator: also changes, runs, cancels and replays"],
  ["admin", "Admin: also manages members, keys, channels and commands"],
] as const;

function open<D extends object>(
  { name }: Team,
  title: string,
  drafting: Drafting<Team, D>,
  fields: (draft: D, team: Team) => ReactNode,
): void {
  const reload = () => bodyOf(client.GET("/v1/teams/{name}", { params: { path: { name } } }));
  openFresh(reload, (team) => (
    <EditDialog title={title} submit="Save" of={team} reload={reload} {...drafting}>
      {(draft) => fields(draft, team)}
    </EditDialog>
  ));
}

function holdingsOf(values: Values) {
  return { job_keys: listOf(values, "job_keys"), runner_ids: listOf(values, "runner_ids"), grant: grantOf(values) };
}

type Held = ReturnType<typeof holdingsOf>;

function Holdings({ team }: { team?: Held }): ReactNode {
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
    client.POST("/v1/teams", { body: { ...holdingsOf(values), name: values.text("name") } });
  openDialog(
    <FormDialog title="New team" submit="Save" onSubmit={save}>
      <Input name="name" label="Name" required />
      <Holdings />
    </FormDialog>,
  );
}

export function editTeam(team: Team): void {
  const onSubmit = ({ seen, changes }: Edit<Team, Held>) =>
    client.PATCH("/v1/teams/{name}", {
      params: { path: { name: team.name } },
      body: { ...changes, if_match: seen.version },
    });
  const draftOf = ({ job_keys, runner_ids, grant }: Team): Held => ({ job_keys, runner_ids, grant });
  open(team, `Edit ${team.name}`, { draftOf, read: holdingsOf, onSubmit }, (draft) => <Holdings team={draft} />);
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
  const read = ({ text }: Values) => ({ username: text("username"), role: text("role") });
  const draftOf = ({ members }: Team): ReturnType<typeof read> => ({
    username: "",
    role: members.find(({ username }) => username === old?.username)?.role ?? "viewer",
  });
  async function onSubmit({ seen }: { seen: Team }, values: Values) {
    const members = seen.members.map(({ username }) => username);
    const { warning } = await bodyOf(
      client.PUT("/v1/teams/{name}/members/{username}", {
        params: { path: { name, username: old?.username ?? newName(values, "username", members) } },
        body: { role: values.text("role") as Api["Role"], if_match: seen.version },
      }),
    );
    warn(warning);
  }
  open(team, old ? `${old.username} in ${name}` : `Add a member to ${name}`, { draftOf, read, onSubmit }, (draft) => (
    <>
      {!old && (
        <Input
          name="username"
          label="Username"
          defaultValue={draft.username}
          required
          hint="Of somebody who has an account"
        />
      )}
      <Select name="role" label="Role" options={ROLES} defaultValue={draft.role} />
    </>
  ));
}

export function setChannel(team: Team, old?: string): void {
  const { name } = team;
  const read = ({ text }: Values) => ({ channel: text("channel"), definition: text("definition") });
  const draftOf = () => ({ channel: "", definition: "" });
  function onSubmit({ seen }: { seen: Team }, values: Values) {
    const channels = seen.channels.map((channel) => channel.name);
    return client.PUT("/v1/teams/{name}/channels/{channel}", {
      params: { path: { name, channel: old ?? newName(values, "channel", channels) } },
      body: { definition: values.text("definition"), if_match: seen.version },
    });
  }
  open(team, old ? `Replace ${old}` : `Add a channel to ${name}`, { draftOf, read, onSubmit }, (draft, { grant }) => (
    <>
      {!old && <Input name="channel" label="Name" defaultValue={draft.channel} required />}
      <Input
        name="definition"
        label="Definition"
        defaultValue={draft.definition}
        placeholder="webhook https://hooks.slack.com/…; format slack"
        autoComplete="off"
        required
        hint={`As in a Croniqfile, and never shown again. The team is granted: ${grant.channels.join(", ") || "none yet"}`}
      />
    </>
  ));
}
