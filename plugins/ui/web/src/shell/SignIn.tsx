import type { ReactNode } from "react";
import { signIn } from "@/api/session";
import { Input } from "@/components/Fields";
import { Form } from "@/components/Form";
import { Notice } from "@/components/Notice";
import logo from "@/logo.svg";

function Gate({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="gate">
      <img src={logo} alt="" width={40} height={40} />
      <h1>{title}</h1>
      {children}
    </main>
  );
}

export function SignIn(): ReactNode {
  return (
    <Gate title="Sign in to Croniq">
      <div className="card card-body">
        <Form submit="Sign in" onSubmit={(values) => signIn(values.text("username"), values.raw("password"))}>
          <Input name="username" label="Username" autoComplete="username" required autoFocus />
          <Input name="password" label="Password" type="password" autoComplete="current-password" required />
        </Form>
      </div>
      <p className="muted">
        No account yet? Run <code>croniq init</code> on the server. For a lost password, run{" "}
        <code>croniq reset-password</code>.
      </p>
    </Gate>
  );
}

export function ServerAway(): ReactNode {
  return (
    <Gate title="Croniq">
      <Notice tone="warn">The server is away. This page opens as soon as it is back.</Notice>
    </Gate>
  );
}
