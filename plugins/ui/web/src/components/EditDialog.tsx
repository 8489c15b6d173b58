import { useState, type ComponentProps, type ReactNode } from "react";
import { changesOf, isStale } from "@/api/changes";
import { humanize } from "@/lib/text";
import { withShownTimes } from "@/lib/time";
import { FormDialog } from "./Dialog";
import { openDialog } from "./dialogs";
import type { Values } from "./Form";
import { act } from "./Toasts";

export interface Edit<T> {
  /** The thing as the user last saw it. Its version goes with the request, as `if_match`. */
  seen: T;
  /** Those parts of a body that the user has changed, which are all that the request should hold. */
  changes: <B extends object>(read: (values: Values) => B) => Partial<B>;
}

interface Props<T> extends Omit<ComponentProps<typeof FormDialog>, "onSubmit"> {
  of: T;
  reload: () => Promise<T>;
  onSubmit: (edit: Edit<T>, values: Values) => Promise<unknown>;
}

const UNTOLD = ["version", "updated_at", "last_login_at", "warnings", "created"];

/** Opens a dialog on the thing as it is now, since a list may be some seconds behind. */
export function openFresh<T>(load: () => Promise<T>, dialog: (thing: T) => ReactNode): void {
  act(async () => openDialog(dialog(await load())));
}

/** If somebody else has saved meanwhile, it shows what they changed and keeps what was typed. It can then be sent again. */
export function EditDialog<T extends { version: string }>({ of, reload, onSubmit, ...dialog }: Props<T>): ReactNode {
  const [seen, setSeen] = useState(of);
  const [first, setFirst] = useState<Values>();

  async function save(values: Values) {
    try {
      await onSubmit({ seen, changes: (read) => changesOf(read(first ?? values), read(values)) }, values);
    } catch (error) {
      if (isStale(error)) {
        setSeen(await reload());
      }
      throw error;
    }
  }

  const theirs = Object.entries(changesOf(of, seen)).filter(([name]) => !UNTOLD.includes(name));
  const conflict = (
    <>
      <p>
        <strong>Somebody else has changed this since you opened it, so nothing was saved.</strong>
      </p>
      {theirs.map(([name, value]) => (
        <p key={name} className="conflict">
          {humanize(name.replace(/^is_/, ""))} now: {inWords(value)}
        </p>
      ))}
      <p>Choose “{dialog.submit}” again to put what you changed on top of that.</p>
    </>
  );
  return (
    <FormDialog {...dialog} onOpen={setFirst} onSubmit={save} explain={(error) => (isStale(error) ? conflict : null)} />
  );
}

function inWords(value: unknown): string {
  if (typeof value === "string" || typeof value === "number") {
    return withShownTimes(`${value}`) || "none";
  }
  if (typeof value === "boolean") {
    return value ? "yes" : "no";
  }
  const parts = Array.isArray(value)
    ? value.map((item) => (typeof item === "object" ? `(${inWords(item)})` : inWords(item)))
    : Object.entries(value ?? {}).map(([name, part]) => `${name.replaceAll("_", " ")} ${inWords(part)}`);
  return parts.join(", ") || "none";
}
