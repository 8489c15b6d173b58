import type { ReactNode } from "react";
import { Notice } from "@/components/Notice";
import logo from "@/logo.svg";

/** The frame of what is shown to somebody who is not signed in. */
export function Gate({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="gate">
      <img src={logo} alt="" width={40} height={40} />
      <h1>{title}</h1>
      {children}
    </main>
  );
}

export function ServerAway(): ReactNode {
  return (
    <Gate title="Croniq">
      <Notice tone="warn">The server is away. This page opens as soon as it is back.</Notice>
    </Gate>
  );
}
