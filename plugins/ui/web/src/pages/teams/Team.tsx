import type { ReactNode } from "react";
import { bodyOf, client } from "@/api/client";
import { EVERY_JOB, useCan, useLeads } from "@/api/rights";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { confirm, FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { Facts } from "@/components/Facts";
import { Input, Select } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { ListInput, listOf } from "@/components/ListFields";
import { Menu } from "@/components/Menu";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { warn } from "@/components/Toasts";
import { humanize } from "@/lib/text";
import { grantFacts, GrantFields, grantOf } from "../admin/GrantFields";

const ROLES = [
  ["viewer", "Viewer: sees the team's jobs, history and logs"],
  ["operator", "Operator: also changes, runs, cancels and replays"],
  ["admin", "Admin: also manages members, keys, channels and commands"],
] as const;

export function Team({ team }: { team: Api["Team"] }): ReactNode {
  const { name } = team;
  const leads = useLeads()(name);
  const owns = useCan(EVERY_JOB)("admin");
  const remove = () =>
    confirm({
      title: `Delete ${name}?`,
      consequence: "Its members lose their rights at once, and its channels go. Its jobs stay.",
      verb: "Delete team",
      action: () => client.DELETE("/v1/teams/{name}", { params: { path: { name } } }),
    });
  return (
    <Card
      title={name}
      actions={
        <>
          {leads && <Button onClick={() => setMember(name)}>Add member</Button>}
          {leads && <Button onClick={() => setChannel(team)}>Add channel</Button>}
          {owns && (
            <Menu
              label={`More for ${name}`}
              items={[
                { label: "Edit", onClick: () => editTeam(team) },
                { label: "Delete", danger: true, onClick: remove },
              ]}
            />
          )}
        </>
      }
      flush
    >
      <div className="card-body">
        <Facts
          across
          facts={[
            ["Jobs", team.job_keys.join(", ")],
            ["Runners", team.runner_ids.join(", ")],
            ...grantFacts(team.grant),
          ]}
        />
      </div>
      {team.members.length > 0 && <Members team={team} editable={leads} />}
      {team.channels.length > 0 && <Channels team={team} editable={leads} />}
    </Card>
  );
}

function Members({ team: { name, members }, editable }: { team: Api["Team"]; editable: boolean }): ReactNode {
  const remove = (username: string) =>
    confirm({
      title: `Take ${username} out of ${name}?`,
      consequence: "They lose their rights in it at once. The keys of its clients keep working.",
      verb: "Remove member",
      action: () =>
        bodyOf(client.DELETE("/v1/teams/{name}/members/{username}", { params: { path: { name, username } } })).then(
          ({ warning }) => warn(warning),
        ),
    });
  return (
    <Table
      label={`Members of ${name}`}
      rows={members}
      rowKey={({ username }) => username}
      columns={[
        { title: "Member", layout: "fill", cell: ({ username }) => <span className="name">{username}</span> },
        { title: "Role", cell: ({ role }) => humanize(role) },
        editable && {
          title: "Actions",
          layout: "fit",
          cell: (member) => (
            <Menu
              label={`More for ${member.username}`}
              items={[
                { label: "Change role", onClick: () => setMember(name, member) },
                { label: "Remove", danger: true, onClick: () => remove(member.username) },
              ]}
            />
          ),
        },
      ]}
    />
  );
}

function Channels({ team, editable }: { team: Api["Team"]; editable: boolean }): ReactNode {
  const { name } = team;
  const remove = (channel: string) =>
    confirm({
      title: `Remove ${channel}?`,
      consequence: "It hears of no more trouble.",
      verb: "Remove channel",
      action: () => client.DELETE("/v1/teams/{name}/channels/{channel}", { params: { path: { name, channel } } }),
    });
  return (
    <Table
      label={`Channels of ${name}`}
      rows={team.channels}
      rowKey={(channel) => channel.name}
      columns={[
        { title: "Channel", cell: ({ alert_channel }) => <span className="name">{alert_channel}</span> },
        {
          title: "Leads to",
          layout: "fill",
          cell: ({ kind, target }) => (
            <div className="wrap" data-tone={kind === "unusable" ? "bad" : undefined}>
              {target}
            </div>
          ),
        },
        editable && {
          title: "Actions",
          layout: "fit",
          cell: (channel) => (
            <Menu
              label={`More for ${channel.alert_channel}`}
              items={[
                { label: "Replace", onClick: () => setChannel(team, channel.name) },
                { label: "Remove", danger: true, onClick: () => remove(channel.name) },
              ]}
            />
          ),
        },
      ]}
    />
  );
}

export function editTeam(old?: Api["Team"]): void {
  function save(values: Values) {
    const body = {
      job_keys: listOf(values, "job_keys"),
      runner_ids: listOf(values, "runner_ids"),
      grant: grantOf(values),
    };
    return old
      ? client.PATCH("/v1/teams/{name}", { params: { path: { name: old.name } }, body })
      : client.POST("/v1/teams", { body: { ...body, name: values.text("name") } });
  }
  openDialog(
    <FormDialog title={old ? `Edit ${old.name}` : "New team"} submit="Save" onSubmit={save}>
      {!old && <Input name="name" label="Name" required />}
      <div className="fields">
        <ListInput name="job_keys" label="Its jobs" placeholder="shop:*" defaultValue={old?.job_keys} required />
        <ListInput name="runner_ids" label="Its runners" placeholder="shop-*" defaultValue={old?.runner_ids} />
        <GrantFields grant={old?.grant} />
      </div>
    </FormDialog>,
  );
}

function setMember(name: string, old?: Api["Member"]): void {
  const save = (values: Values) =>
    bodyOf(
      client.PUT("/v1/teams/{name}/members/{username}", {
        params: { path: { name, username: old?.username ?? values.text("username") } },
        body: { role: values.text("role") as Api["Role"] },
      }),
    ).then(({ warning }) => warn(warning));
  openDialog(
    <FormDialog title={old ? `${old.username} in ${name}` : `Add a member to ${name}`} submit="Save" onSubmit={save}>
      {!old && <Input name="username" label="Username" required hint="Of somebody who has an account" />}
      <Select name="role" label="Role" options={ROLES} defaultValue={old?.role} />
    </FormDialog>,
  );
}

function setChannel({ name, grant }: Api["Team"], old?: string): void {
  const save = (values: Values) =>
    client.PUT("/v1/teams/{name}/channels/{channel}", {
      params: { path: { name, channel: old ?? values.text("channel") } },
      body: { definition: values.text("definition") },
    });
  openDialog(
    <FormDialog title={old ? `Replace ${old}` : `Add a channel to ${name}`} submit="Save" onSubmit={save}>
      {!old && <Input name="channel" label="Name" required />}
      <Input
        name="definition"
        label="Definition"
        placeholder="webhook https://hooks.slack.com/…; format slack"
        autoComplete="off"
        required
        hint={`As in a Croniqfile, and never shown again. The team is granted: ${grant.channels.join(", ") || "none yet"}`}
      />
    </FormDialog>,
  );
}
