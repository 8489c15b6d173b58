import { Dialog as Base } from "@base-ui/react/dialog";
import { useEffect, type ReactNode } from "react";
import { ApiError, messageOf } from "@/api/errors";
import { holdDraft, useSignedIn } from "@/api/session";
import { Button } from "./Button";
import { closeDialog, dialog, openDialog } from "./dialogs";
import { Form, type FormProps, type Values } from "./Form";

export function Dialog({ title, children }: { title: string; children: ReactNode }): ReactNode {
  useEffect(holdDraft, []);
  return (
    <Base.Root open={useSignedIn()} onOpenChange={closeDialog} disablePointerDismissal>
      <Base.Portal keepMounted>
        <Base.Backdrop className="backdrop" />
        <Base.Popup className="dialog">
          <Base.Title>{title}</Base.Title>
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

/** Closes once it is submitted, unless that has opened another dialog. */
export function FormDialog({ title, onSubmit, ...form }: { title: string } & FormProps): ReactNode {
  async function submit(values: Values) {
    const before = dialog.get();
    await onSubmit(values);
    if (dialog.get() === before) {
      closeDialog();
    }
  }
  return (
    <Dialog title={title}>
      <Form {...form} onSubmit={submit} secondary={<Button onClick={closeDialog}>Close</Button>} />
    </Dialog>
  );
}

interface Question {
  title: string;
  consequence: string;
  verb: string;
  action: () => Promise<unknown>;
  harmless?: boolean;
}

/** Asks a second time, with the server's words, if other jobs depend on what would go. */
export function confirmDelete(question: Omit<Question, "action">, remove: (force: boolean) => Promise<unknown>): void {
  const action = () =>
    remove(false).catch((error: unknown) => {
      if (!(error instanceof ApiError) || error.error !== "in_use") {
        throw error;
      }
      confirm({
        title: "Other jobs depend on it",
        consequence: messageOf(error),
        verb: "Delete anyway",
        action: () => remove(true),
      });
    });
  confirm({ ...question, action });
}

/** Asks before anything destructive. */
export function confirm({ title, consequence, verb, action, harmless }: Question): void {
  openDialog(
    <FormDialog key={title} title={title} submit={verb} danger={!harmless} onSubmit={action}>
      <p>{consequence}</p>
    </FormDialog>,
  );
}
