import type { ReactNode } from "react";
import { api, client } from "@/api/client";
import { invalid } from "@/api/errors";
import { farewell, forgetSession } from "@/api/session";
import { Input } from "@/components/Fields";
import { Form, type Values } from "@/components/Form";
import { Unread } from "@/components/Loaded";
import { Card, Page } from "@/components/Page";
import { rolesOf } from "../teams/roles";
import { PersonalTokens } from "./PersonalTokens";
import { SignIns } from "./SignIns";
import { TwoStep } from "./TwoStep";

async function changePassword(values: Values): Promise<void> {
  const body = { old_password: values.raw("old_password"), new_password: values.raw("new_password") };
  if (body.new_password !== values.raw("repeated")) {
    throw invalid("repeated", "this differs from the new password");
  }
  await client.POST("/v1/users/me/change-password", { body });
  farewell.set("password-changed");
  forgetSession();
}

export default function AccountPage(): ReactNode {
  const { data: me, error } = api.useQuery("get", "/v1/users/me");
  return (
    <Page title="Your account" lead={me && `${me.username} · ${rolesOf(me)}`}>
      {!me && <Unread what="Your account" error={error} />}
      <div className={me?.single_sign_on ? undefined : "with-aside"}>
        <div className="stack">
          <PersonalTokens />
          <SignIns />
        </div>
        {me?.single_sign_on === false && (
          <div className="stack">
            <Card title="Password">
              <Form submit="Change password" onSubmit={changePassword}>
                <Input
                  name="old_password"
                  label="Current password"
                  type="password"
                  autoComplete="current-password"
                  required
                />
                <Input
                  name="new_password"
                  label="New password"
                  type="password"
                  autoComplete="new-password"
                  required
                  hint="It ends all your sign-ins and personal tokens."
                />
                <Input
                  name="repeated"
                  label="New password again"
                  type="password"
                  autoComplete="new-password"
                  required
                />
              </Form>
            </Card>
            <TwoStep />
          </div>
        )}
      </div>
    </Page>
  );
}
