import type { ReactNode } from "react";
import { Link } from "react-router";
import { bodyOf, client } from "@/api/client";
import { EVERY_JOB, useCan, useLeads } from "@/api/rights";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { confirm } from "@/components/Dialog";
import { Facts } from "@/components/Facts";
import { Menu } from "@/components/Menu";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { warn } from "@/components/Toasts";
import { humanize } from "@/lib/text";
import { pathWith } from "@/lib/url";
import { grantFacts } from "../admin/GrantFields";
import { testChannel } from "../alerts/Channels";
import { editTeam, setChannel, setMember } from "./teamDialogs";

export function Team({ team }: { team: Api["Team"] }): ReactNode {
  const { name } = team;
  const leads = useLeads()(name);
  const owns = useCan(EVERY_JOB)("admin");
  const remove = () =>
    confirm({
      title: `Delete ${name}?`,
      consequence: "Its members lose their rights at once, and its channels and invitations go. Its jobs stay.",
      verb: "Delete team",
      action: () => client.DELETE("/v1/teams/{name}", { params: { path: { name } } }),
    });
  return (
    <Card
      title={name}
      actions={
        <>
          {leads && <Button onClick={() => setMember(team)}>Add member</Button>}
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
            [
              "Jobs",
              <Link key="jobs" to={pathWith("/jobs", { team: name })}>
                {team.job_keys.join(", ")}
              </Link>,
            ],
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

function Members({ team, editable }: { team: Api["Team"]; editable: boolean }): ReactNode {
  const { name, members } = team;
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
                { label: "Change role", onClick: () => setMember(team, member) },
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
                { label: "Send a test", onClick: () => testChannel(channel.alert_channel) },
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
