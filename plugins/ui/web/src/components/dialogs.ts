import type { ReactNode } from "react";
import { owner } from "@/api/session";
import { createStore } from "@/lib/store";

/** The one dialog that is open. The shell draws it, so it outlives the row or menu that opened it. */
export const dialog = createStore<ReactNode>(null);

export const openDialog = dialog.set;

export function closeDialog(): void {
  dialog.set(null);
}

// The next user must not get even a glimpse of it.
owner.subscribe(closeDialog);
