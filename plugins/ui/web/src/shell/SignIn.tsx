import { lazy, Suspense, useState, type ReactNode } from "react";
import { useLocation } from "react-router";
import { api } from "@/api/client";
import { farewell, postOpen, providerFault, signIn } from "@/api/session";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { Input } from "@/components/Fields";
import { Form, type Values } from "@/components/Form";
import { Notice } from "@/components/Notice";
import { ROOT } from "@/lib/root";
import { Gate } from "./Gate";

const AppSetup = lazy(() => import("@/pages/account/AppSetup"));

type Step =
  | { is: "first" | "rescue" | "forgot" | "mailed" }
  | { is: "code"; mfa_token: string }
  | { is: "enrol"; enroll_token: string; setup: Api["TotpSetup"] };

export function SignIn(): ReactNode {
  const [step, setStep] = useState<Step>({ is: "first" });
  const back = <Button onClick={() => setStep({ is: "first" })}>Back</Button>;

  async function askForLink(values: Values) {
    await postOpen("/v1/auth/password-reset/request", { username: values.text("username") });
    setStep({ is: "mailed" });
  }

  switch (step.is) {
    case "first":
    case "rescue":
      return <FirstStep rescue={step.is === "rescue"} onStep={setStep} />;
    case "code":
      return (
        <Gate title="Enter your code">
          <div className="card card-body">
            <Form
              submit="Sign in"
              secondary={back}
              onSubmit={(values) => signIn("login/totp", { mfa_token: step.mfa_token, code: values.text("code") })}
            >
              <Input
                name="code"
                label="Code"
                hint="From your authenticator app, or a recovery code"
                autoComplete="one-time-code"
                required
                autoFocus
              />
            </Form>
          </div>
        </Gate>
      );
    case "enrol":
      return (
        <Gate title="Set up two-step sign-in">
          <div className="card card-body">
            <Form
              submit="Sign in"
              secondary={back}
              onSubmit={(values) =>
                signIn("login/enroll/totp/confirm", { enroll_token: step.enroll_token, code: values.text("code") })
              }
            >
              <Suspense>
                <AppSetup setup={step.setup} />
              </Suspense>
            </Form>
          </div>
        </Gate>
      );
    case "forgot":
      return (
        <Gate title="Reset your password">
          <div className="card card-body">
            <Form submit="Mail a link" secondary={back} onSubmit={askForLink}>
              <Input name="username" label="Username or email" autoComplete="username" required autoFocus />
            </Form>
          </div>
        </Gate>
      );
    case "mailed":
      return (
        <Gate title="Reset your password">
          <Notice tone="good">
            If that is an account with an email address, a link is on its way. It works for an hour.
          </Notice>
          {back}
        </Gate>
      );
  }
}

function FirstStep({ rescue, onStep }: { rescue: boolean; onStep: (step: Step) => void }): ReactNode {
  const { data: ways, isLoading } = api.useQuery("get", "/v1/auth/config");
  const fault = providerFault.use();
  const ending = farewell.use();
  const { pathname, search } = useLocation();
  const here = pathname + search;
  const next = here === "/" || here.length > 1000 ? "" : `?next=${encodeURIComponent(here)}`;

  async function withPassword(values: Values) {
    const more = await signIn("login", { username: values.text("username"), password: values.raw("password") });
    if (more.mfa_token) {
      onStep({ is: "code", mfa_token: more.mfa_token });
    } else if (more.enroll_token) {
      const { enroll_token } = more;
      onStep({
        is: "enrol",
        enroll_token,
        setup: await postOpen("/v1/auth/login/enroll/totp/begin", { enroll_token }),
      });
    }
  }

  return (
    !isLoading && (
      <Gate title="Sign in to Croniq">
        {ending === "password-changed" && (
          <Notice tone="good">Your password is changed. Sign in with the new one.</Notice>
        )}
        {ending === "untold" && (
          <Notice tone="warn">
            You are signed out here. The server could not end the sign-in yet, and is asked until it has.
          </Notice>
        )}
        {fault && <Notice tone="bad">Single sign-on failed: {fault}</Notice>}
        {ways?.oidc.login_url && (
          <div className="card card-body row">
            <a className="button" data-kind="primary" href={ROOT + ways.oidc.login_url + next}>
              Sign in with {ways.oidc.provider_name}
            </a>
          </div>
        )}
        {ways?.password.enabled === false && !rescue ? (
          <Button kind="quiet" onClick={() => onStep({ is: "rescue" })}>
            Use an emergency password
          </Button>
        ) : (
          <>
            <div className="card card-body">
              <Form submit="Sign in" onSubmit={withPassword}>
                <Input name="username" label="Username" autoComplete="username" required autoFocus />
                <Input name="password" label="Password" type="password" autoComplete="current-password" required />
              </Form>
            </div>
            {ways?.password.reset_by_mail ? (
              <Button kind="quiet" onClick={() => onStep({ is: "forgot" })}>
                Forgot your password?
              </Button>
            ) : (
              <p className="muted">
                No account yet? Run <code>croniq init</code> on the server. For {rescue ? "an emergency" : "a lost"}{" "}
                password, run <code>croniq reset-password</code>.
              </p>
            )}
          </>
        )}
      </Gate>
    )
  );
}
