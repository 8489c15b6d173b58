import type { ReactNode } from "react";
import { api, client } from "@/api/client";
import { session } from "@/api/session";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { confirm } from "@/components/Dialog";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { act } from "@/components/Toasts";

const METHODS = {
  password: "Password",
  totp: "Password and code",
  oidc: "Single sign-on",
  rescue: "Emergency password",
};

export function SignIns(): ReactNode {
  const query = api.useQuery("get", "/v1/users/me/sign-ins");
  const current = session.use();
  const except = current.state === "in" ? current.signInId : undefined;
  const end = (id: string) => act(() => client.DELETE("/v1/users/me/sign-ins/{id}", { params: { path: { id } } }));
  // It must also reach a stranger who signed in a moment ago, so the question says so.
  const endOthers = () =>
    confirm({
      title: "End all other sign-ins?",
      consequence: "Only this one stays. Any that are too new to be in the list end too.",
      verb: "End them",
      action: () => client.DELETE("/v1/users/me/sign-ins", { params: { query: { except } } }),
    });
  return (
    <Card
      title="Sign-ins"
      actions={(query.data?.length ?? 0) > 1 && <Button onClick={endOthers}>End all others</Button>}
      flush
    >
      <Loaded query={query}>
        {(all) => (
          <Table
            label="Sign-ins"
            rows={all}
            rowKey={({ sign_in_id }) => sign_in_id}
            columns={[
              {
                title: "Where",
                layout: "fill",
                cell: ({ program, address }) => (
                  <>
                    <span className="name">{program || "Unknown"}</span> <span className="muted">{address}</span>
                  </>
                ),
              },
              { title: "With", minor: true, cell: ({ method }) => METHODS[method] },
              { title: "Active", cell: ({ refreshed_at }) => <Time value={refreshed_at} style="relative" /> },
              {
                title: "Actions",
                layout: "fit",
                cell: ({ sign_in_id }) =>
                  sign_in_id === except ? (
                    <Badge tone="good">This one</Badge>
                  ) : (
                    <Button onClick={() => end(sign_in_id)}>End</Button>
                  ),
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
