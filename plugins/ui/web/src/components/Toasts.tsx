import { Toast } from "@base-ui/react/toast";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { queries } from "@/api/client";
import { messageOf } from "@/api/errors";
import { began } from "./work";

const manager = Toast.createToastManager();

export function toast(title: string): void {
  manager.add({ title });
}

/** Stays until it is dismissed. */
export function warn(title: string | null | undefined): void {
  if (title) {
    manager.add({ title, type: "warn", timeout: 0 });
  }
}

/** Runs a change that needs no form, and says how it went. */
export function act(change: () => Promise<unknown>, done?: string): void {
  const work = queries
    .getMutationCache()
    .build(queries, { mutationFn: change })
    .execute(undefined)
    .then(
      () => done && toast(done),
      (error: unknown) => manager.add({ title: messageOf(error), type: "bad", timeout: 10_000 }),
    );
  began(work);
}

export function Toasts(): ReactNode {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Viewport className="toasts">
        <List />
      </Toast.Viewport>
    </Toast.Provider>
  );
}

function List(): ReactNode {
  return Toast.useToastManager().toasts.map((item) => (
    <Toast.Root key={item.id} toast={item} className="toast" data-tone={item.type}>
      <Toast.Title />
      <Toast.Close className="button" data-kind="quiet" aria-label="Dismiss" aria-hidden={false}>
        <X />
      </Toast.Close>
    </Toast.Root>
  ));
}
