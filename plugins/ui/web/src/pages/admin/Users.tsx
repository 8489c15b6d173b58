import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api, bodyOf, client } from "@/api/client";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { confirm, FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { EditDialog, openFresh, type Edit } from "@/components/EditDialog";
import { Input, Select } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { ListInput, listOf } from "@/components/ListFields";
import { Loaded } from "@/components/Loaded";
import { Menu } from "@/components/Menu";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { act } from "@/components/Toasts";
import { rolesOf } from "../teams/roles";
import { Invitations } from "./Invitations";

const ROLES = [
  ["viewer", "Viewer: sees jobs, history and logs"],
  ["operator", "Operator: also changes, runs, cancels and replays"],
  ["admin", "Admin: also defines commands and manages access"],
  ["none", "None: has rights only in teams"],
] as const;

export function Users(): ReactNode {
  const query = api.useQuery("get", "/v1/users");
  return (
    <>
      <Card
        title="Users"
        actions={
          <Button icon={Plus} onClick={create}>
            New user
          </Button>
        }
        flush
      >
        <Loaded query={query}>
          {(users) => (
            <Table
              label="Users"
              rows={users}
              rowKey={({ user_id }) => user_id}
              columns={[
                {
                  title: "Username",
                  layout: "fill",
                  cell: ({ username, display_name }) => (
                    <>
                      <span className="name">{username}</span> <span className="muted">{display_name}</span>
                    </>
                  ),
                },
                { title: "Role", cell: (user) => <div className="wrap">{rolesOf(user)}</div> },
                {
                  title: "State",
                  cell: ({ is_active }) => (is_active ? <Badge tone="good">Active</Badge> : <Badge>Inactive</Badge>),
                },
                {
                  title: "Signs in with",
                  minor: true,
                  cell: (user) =>
                    user.single_sign_on ? "Single sign-on" : user.totp_enabled ? "Password and code" : "Password",
                },
                { title: "Email", minor: true, cell: ({ email }) => email },
                {
                  title: "Last sign-in",
                  layout: "end",
                  minor: true,
                  cell: ({ last_login_at }) => <Time value={last_login_at} style="relative" />,
                },
                { title: "Actions", layout: "fit", cell: (user) => <Actions user={user} /> },
              ]}
            />
          )}
        </Loaded>
      </Card>
      <Invitations />
    </>
  );
}

function read(values: Values) {
  return {
    role: values.text("role") as Api["Role"],
    job_keys: listOf(values, "job_keys"),
    display_name: values.text("display_name") || null,
    email: values.text("email") || null,
    password: values.raw("password"),
  };
}

type Draft = ReturnType<typeof read>;

function draftOf({ role, job_keys, display_name, email }: Api["User"]): Draft {
  return { role, job_keys, display_name, email, password: "" };
}

function create(): void {
  const save = (values: Values) =>
    client.POST("/v1/users", { body: { ...read(values), username: values.text("username") } });
  openDialog(
    <FormDialog title="New user" submit="Save" onSubmit={save}>
      <UserFields />
    </FormDialog>,
  );
}

function edit(user: Api["User"]): void {
  const params = { path: { id: user.user_id } };
  const reload = () => bodyOf(client.GET("/v1/users/{id}", { params }));
  const save = ({ seen, changes }: Edit<Api["User"], Draft>) =>
    client.PATCH("/v1/users/{id}", { params, body: { ...changes, if_match: seen.version } });
  openFresh(reload, (fresh) => (
    <EditDialog
      title={`Edit ${fresh.username}`}
      submit="Save"
      of={fresh}
      {...{ reload, draftOf, read }}
      onSubmit={save}
    >
      {(draft) => <UserFields user={draft} />}
    </EditDialog>
  ));
}

function UserFields({ user }: { user?: Draft }): ReactNode {
  return (
    <>
      {!user && <Input name="username" label="Username" required />}
      <Select
        name="role"
        label="Role"
        options={ROLES}
        defaultValue={user?.role}
        hint="Overall. Each team's page gives roles in that team."
      />
      <ListInput
        name="job_keys"
        label="Only for these jobs"
        placeholder="billing:*"
        defaultValue={user?.job_keys}
        limit
        hint="Empty means all"
      />
      <div className="fields">
        <Input name="display_name" label="Name" defaultValue={user?.display_name ?? ""} />
        <Input name="email" label="Email" type="email" defaultValue={user?.email ?? ""} />
      </div>
      <Input
        name="password"
        label={user ? "New password" : "Password"}
        type="password"
        autoComplete="new-password"
        defaultValue={user?.password}
        required={!user}
        hint={
          user
            ? "Leave it empty to keep the old one. A new one ends the user's sign-ins."
            : "At least 8 characters. Where passwords are off, it lets nobody in."
        }
      />
    </>
  );
}

function Actions({ user }: { user: Api["User"] }): ReactNode {
  const params = { path: { id: user.user_id } };
  const setActive = (is_active: boolean) => client.PATCH("/v1/users/{id}", { params, body: { is_active } });
  const consequence = "The user's sign-ins and personal tokens end at once.";
  return (
    <Menu
      label={`More for ${user.username}`}
      items={[
        { label: "Edit", onClick: () => edit(user) },
        user.totp_enabled && {
          label: "Reset two-step sign-in",
          onClick: () =>
            confirm({
              title: `Reset the two-step sign-in of ${user.username}?`,
              consequence: "Their app and recovery codes stop working, and whoever has the password can sign in.",
              verb: "Reset",
              action: () => client.DELETE("/v1/users/{id}/totp", { params }),
            }),
        },
        user.is_active
          ? {
              label: "Deactivate",
              onClick: () =>
                confirm({
                  title: `Deactivate ${user.username}?`,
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
              title: `Delete ${user.username}?`,
              consequence,
              verb: "Delete user",
              action: () => client.DELETE("/v1/users/{id}", { params }),
            }),
        },
      ]}
    />
  );
}
