import { useState, type ReactNode } from "react";
import { useLocation } from "react-router";
import { invalid } from "@/api/errors";
import { postOpen } from "@/api/session";
import { Input } from "@/components/Fields";
import { Form, type Values } from "@/components/Form";
import { Notice } from "@/components/Notice";
import { ROOT } from "@/lib/root";
import { Gate } from "@/shell/Gate";

/** Where a mailed link leads, with its token after the `#`. */
export default function LinkPage({ invitation }: { invitation: boolean }): ReactNode {
  const token = useLocation().hash.slice(1);
  const [done, setDone] = useState(false);
  const field = invitation ? "password" : "new_password";

  async function save(values: Values) {
    const body = { token, [field]: values.raw(field) };
    if (values.raw(field) !== values.raw("repeated")) {
      throw invalid("repeated", "this differs from the password");
    }
    await (invitation
      ? postOpen("/v1/invitations/accept", {
          ...body,
          username: values.text("username"),
          display_name: values.text("display_name"),
        })
      : postOpen("/v1/auth/password-reset/confirm", body));
    setDone(true);
  }

  return (
    <Gate title={invitation ? "Welcome to Croniq" : "Choose a new password"}>
      {done ? (
        <Notice tone="good">
          {invitation ? "Your account is ready." : "Your password is changed."} <a href={`${ROOT}/`}>Sign in</a>
        </Notice>
      ) : (
        <div className="card card-body">
          <Form submit={invitation ? "Create account" : "Change password"} onSubmit={save}>
            {invitation && <Input name="username" label="Username" autoComplete="username" required autoFocus />}
            {invitation && <Input name="display_name" label="Full name" autoComplete="name" />}
            <Input
              name={field}
              label="Password"
              type="password"
              autoComplete="new-password"
              hint="At least 8 characters"
              required
            />
            <Input name="repeated" label="Once more" type="password" autoComplete="new-password" required />
          </Form>
        </div>
      )}
    </Gate>
  );
}
