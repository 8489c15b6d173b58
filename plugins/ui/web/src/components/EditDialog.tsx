import { Fragment, useState, type ComponentProps, type ReactNode } from "react";
import { isStale } from "@/api/changes";
import { changesOf, merge, withChanges, type Change } from "@/lib/merge";
import { humanize } from "@/lib/text";
import { Conflict } from "./Conflict";
import { FormDialog } from "./Dialog";
import { openDialog } from "./dialogs";
import type { Values } from "./Form";
import { act } from "./Toasts";

export interface Edit<T, D> {
  /** The thing as the user last saw it. Its version goes with the request, as `if_match`. */
  seen: T;
  /** Where the form differs from it, which is all that the request should hold. */
  changes: Partial<D>;
}

/** A draft is what the fields hold, under their names. */
export interface Drafting<T, D> {
  draftOf: (thing: T) => D;
  read: (values: Values) => D;
  onSubmit: (edit: Edit<T, D>, values: Values) => Promise<unknown>;
}

interface Props<T, D> extends Drafting<T, D>, Omit<ComponentProps<typeof FormDialog>, "onSubmit" | "children"> {
  of: T;
  reload: () => Promise<T>;
  children: (draft: D) => ReactNode;
}

const UNTOLD = ["version", "updated_at", "last_login_at", "warnings", "created"];

/** Opens a dialog on the thing as it is now, since a list may be some seconds behind. */
export function openFresh<T>(load: () => Promise<T>, dialog: (thing: T) => ReactNode): void {
  act(async () => openDialog(dialog(await load())));
}

/** What changed besides the draft. Its parts have no labels here, so one that has parts is only named. */
function otherChanges<T extends object>(before: T, after: T, draft: object): Change[] {
  return Object.entries(changesOf(before, after))
    .filter(([name]) => !UNTOLD.includes(name) && !(name in draft))
    .map(([name, value]: [string, unknown]) => ({
      label: humanize(name.replace(/^is_/, "")),
      theirs: value && typeof value === "object" ? "changed" : value,
    }));
}

/** If somebody else has saved meanwhile, it says what they changed and merges that into its fields. */
export function EditDialog<T extends { version: string }, D extends object>(props: Props<T, D>): ReactNode {
  const { of, reload, draftOf, read, onSubmit, children, ...dialog } = props;
  const [{ seen, shown, told }, setRound] = useState({ seen: of, shown: draftOf(of), told: [] as Change[] });
  const [first, setFirst] = useState<Values>();

  async function save(values: Values) {
    const base = draftOf(seen);
    // A field may round what it was given, as one for a time does, so it counts only if it was edited.
    const mine = withChanges(shown, changesOf(read(first ?? values), read(values)));
    try {
      await onSubmit({ seen, changes: changesOf(base, mine) }, values);
    } catch (error) {
      if (isStale(error)) {
        const latest = await reload();
        const { merged, changes } = merge({ base, mine, theirs: draftOf(latest) }, (path) =>
          values.about(path.join(".")),
        );
        setRound({ seen: latest, shown: merged, told: [...changes, ...otherChanges(seen, latest, base)] });
        setFirst(undefined);
      }
      throw error;
    }
  }

  return (
    <FormDialog
      {...dialog}
      onOpen={first ? undefined : setFirst}
      onSubmit={save}
      explain={(error) => (isStale(error) ? <Conflict changes={told} submit={dialog.submit} /> : null)}
    >
      <Fragment key={seen.version}>{children(shown)}</Fragment>
    </FormDialog>
  );
}
