import { QRCodeSVG } from "qrcode.react";
import type { ReactNode } from "react";
import type { Api } from "@/api/types";
import { Copyable } from "@/components/Copyable";
import { Input } from "@/components/Fields";

/** The inside of the form that turns two-step sign-in on. */
export default function AppSetup({ setup }: { setup: Api["TotpSetup"] }): ReactNode {
  return (
    <>
      <p>Scan this with an authenticator app, or give it the secret below.</p>
      <QRCodeSVG value={setup.otpauth_url} size={176} marginSize={4} title="The secret as a QR code" />
      <Copyable text={setup.secret} />
      <p>Keep these recovery codes, in case you lose the app. Each works once, and they are shown only now.</p>
      <Copyable text={setup.recovery_codes.join("\n")} />
      <Input name="code" label="Code from the app" inputMode="numeric" autoComplete="one-time-code" required />
    </>
  );
}
