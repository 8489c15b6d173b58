import { useState, type ReactNode } from "react";
import { client } from "@/api/client";
import { Input } from "@/components/Fields";
import { Form, type Values } from "@/components/Form";
import { Notice } from "@/components/Notice";
import { Card, Page } from "@/components/Page";

/** The code is typed and never part of the link, or a stranger's link could be approved with one click. */
export default function CommandLinePage(): ReactNode {
  const [done, setDone] = useState(false);

  async function approve(values: Values) {
    await client.POST("/v1/auth/command-line/approve", { body: { code: values.text("code") } });
    setDone(true);
  }

  return (
    <Page title="Sign in a command line">
      <div className="narrow">
        {done ? (
          <Notice tone="good">The code is approved. You can go back to your terminal.</Notice>
        ) : (
          <Card>
            <Form submit="Approve" onSubmit={approve}>
              <Notice tone="warn">
                Enter only a code that <code>croniq login</code> has just shown you. Whoever ran that command gets all
                your rights.
              </Notice>
              <Input name="code" label="Code" placeholder="XXXX-XXXX-XXXX-XXXX" required autoFocus />
            </Form>
          </Card>
        )}
      </div>
    </Page>
  );
}
