import { Mail } from "lucide-react";
import type { ReactNode } from "react";
import { api, bodyOf, client } from "@/api/client";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { Copyable } from "@/components/Copyable";
import { Dialog, FormDialog } from "@/components/Dialog";
import { closeDialog, openDialog } from "@/components/dialogs";
import { Input, Select } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { MapInput, mapOf } from "@/components/ListFields";
import { Loaded } from "@/components/Loaded";
import { Empty, Notice } from "@/components/Notice";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { act } from "@/components/Toasts";
import { ROOT_URL } from "@/lib/root";
import { humanize } from "@/lib/text";

const ROLES = ["viewer", "operator", "admin", "none"].map((role) => [role, humanize(role)] as const);

export function Invitations(): ReactNode {
  const query = api.useQuery("get", "/v1/invitations");
  const withdraw = (id: string) => act(() => client.DELETE("/v1/invitations/{id}", { params: { path: { id } } }));
  return (
    <Card
      title="Invitations"
      actions={
        <Button icon={Mail} onClick={invite}>
          Invite
        </Button>
      }
      flush
    >
      <Loaded query={query}>
        {(all) => (
          <Table
            label="Invitations"
            rows={all}
            rowKey={({ invitation_id }) => invitation_id}
            columns={[
              { title: "Email", layout: "fill", cell: ({ email }) => <span className="name">{email}</span> },
              { title: "Role", cell: ({ role }) => humanize(role) },
              {
                title: "Teams",
                minor: true,
                cell: ({ teams }) => teams.map(({ team, role }) => `${team} (${role})`).join(", "),
              },
              { title: "By", minor: true, cell: ({ invited_by }) => invited_by },
              { title: "Expires", minor: true, cell: ({ expires_at }) => <Time value={expires_at} style="relative" /> },
              {
                title: "Actions",
                layout: "fit",
                cell: ({ invitation_id }) => <Button onClick={() => withdraw(invitation_id)}>Withdraw</Button>,
              },
            ]}
            empty={
              <Empty icon={Mail} title="No open invitations">
                <p>Whoever is invited chooses their own username and password.</p>
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}

function invite(): void {
  async function save(values: Values) {
    const teams = Object.entries(mapOf(values, "teams")).map(([team, role]) => ({
      team,
      role: role.trim() as Api["Role"],
    }));
    const body = { email: values.text("email"), role: values.text("role") as Api["Role"], teams };
    showLink(await bodyOf(client.POST("/v1/invitations", { body })));
  }
  openDialog(
    <FormDialog title="Invite somebody" submit="Send invitation" onSubmit={save}>
      <Input name="email" label="Email" type="email" required />
      <Select name="role" label="Overall role" options={ROLES} />
      <MapInput name="teams" label="Roles in teams" placeholder={["billing", "operator"]} />
    </FormDialog>,
  );
}

function showLink({ email, token, accept_url, mail_error }: Api["NewInvitation"]): void {
  openDialog(
    <Dialog title={`The invitation for ${email}`}>
      <div className="form">
        {mail_error ? (
          <Notice tone="warn">No mail was sent, so pass the link on yourself: {mail_error}</Notice>
        ) : (
          <Notice tone="good">This link has been mailed.</Notice>
        )}
        <Copyable text={accept_url ?? `${ROOT_URL}/accept-invitation#${token}`} />
        <footer>
          <Button kind="primary" onClick={closeDialog}>
            Done
          </Button>
        </footer>
      </div>
    </Dialog>,
  );
}
