import type { ReactNode } from "react";
import { api, bodyOf, client } from "@/api/client";
import { Button } from "@/components/Button";
import { FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { Input } from "@/components/Fields";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { showSecret } from "@/components/showSecret";
import { act } from "@/components/Toasts";
import { plural } from "@/lib/text";
import AppSetup from "./AppSetup";

export function TwoStep(): ReactNode {
  const query = api.useQuery("get", "/v1/users/me/totp");
  return (
    <Card title="Two-step sign-in">
      <Loaded query={query}>
        {({ enabled, required, recovery_codes_left }) => (
          <div className="stack">
            <p>
              {enabled
                ? `It is on, with ${plural(recovery_codes_left, "recovery code")} left.`
                : "Have Croniq ask for a code from an authenticator app after your password."}
            </p>
            <div className="row">
              {enabled ? (
                <Button onClick={renewCodes}>New recovery codes</Button>
              ) : (
                <Button onClick={() => act(setUp)}>Turn on</Button>
              )}
              {enabled && !required && <Button onClick={turnOff}>Turn off</Button>}
            </div>
          </div>
        )}
      </Loaded>
    </Card>
  );
}

async function setUp(): Promise<void> {
  const setup = await bodyOf(client.POST("/v1/users/me/totp/setup"));
  openDialog(
    <FormDialog
      title="Set up two-step sign-in"
      submit="Confirm"
      onSubmit={(values) => client.POST("/v1/users/me/totp/confirm", { body: { code: values.text("code") } })}
    >
      <AppSetup setup={setup} />
    </FormDialog>,
  );
}

function withPassword(title: string, verb: string, action: (body: { password: string }) => Promise<unknown>): void {
  openDialog(
    <FormDialog title={title} submit={verb} onSubmit={(values) => action({ password: values.raw("password") })}>
      <Input name="password" label="Your password" type="password" autoComplete="current-password" required />
    </FormDialog>,
  );
}

function renewCodes(): void {
  withPassword("Replace your recovery codes?", "Replace codes", async (body) => {
    const { recovery_codes } = await bodyOf(client.POST("/v1/users/me/totp/recovery-codes/regenerate", { body }));
    showSecret("Your recovery codes", recovery_codes.join("\n"));
  });
}

function turnOff(): void {
  withPassword("Turn two-step sign-in off?", "Turn it off", (body) =>
    client.POST("/v1/users/me/totp/disable", { body }),
  );
}
