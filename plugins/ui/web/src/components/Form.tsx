import { useMutation } from "@tanstack/react-query";
import { createContext, useCallback, useState, type ReactNode, type SubmitEvent, type SyntheticEvent } from "react";
import { faultyName, inFormWords } from "@/api/errors";
import type { About } from "@/lib/merge";
import { humanize } from "@/lib/text";
import { Button } from "./Button";
import { Notice } from "./Notice";
import { began, useWork } from "./work";

export interface Values {
  /** As typed. Empty if the form has no such field. */
  raw: (name: string) => string;
  text: (name: string) => string;
  all: (name: string) => string[];
  has: (name: string) => boolean;
  about: (name: string) => About;
}

export interface FormProps {
  submit: string;
  danger?: boolean;
  onSubmit: (values: Values) => Promise<unknown>;
  /** Gets what the fields hold before anything is typed. */
  onOpen?: (values: Values) => void;
  /** Takes the place of a refusal that names no field. */
  explain?: (error: unknown) => ReactNode;
  /** Stands beside the submit button. */
  secondary?: ReactNode;
  children?: ReactNode;
}

/** The refusal that belongs to one of the form's fields. */
export const FieldFault = createContext<{ field: string; message: string } | undefined>(undefined);

function valuesOf(form: HTMLFormElement): Values {
  const data = new FormData(form);
  const all = (name: string) => data.getAll(name).filter((value) => typeof value === "string");
  const raw = (name: string) => all(name)[0] ?? "";
  function about(name: string): About {
    const input = form.querySelector<HTMLInputElement>(`.field [name="${CSS.escape(name)}"]`);
    return { label: input?.labels?.[0]?.textContent ?? humanize(name), limit: input?.dataset.limit === "true" };
  }
  return { raw, all, about, text: (name) => raw(name).trim(), has: (name) => data.has(name) };
}

/** Enter may send a long form from far above its end. */
function bringIntoView(refusal: HTMLElement | null): void {
  refusal?.scrollIntoView({ block: "nearest" });
}

/** A refusal shows at the field that it names, or else above the buttons. */
export function Form({ submit, danger, onSubmit, onOpen, explain, secondary, children }: FormProps): ReactNode {
  const [{ field, message }, setRefusal] = useState<{ field?: string; message: string }>({ message: "" });
  const { mutateAsync, error, reset } = useMutation({ mutationFn: onSubmit });
  const [busy, unlessBusy] = useWork();
  const opened = useCallback((form: HTMLFormElement | null) => void (form && onOpen?.(valuesOf(form))), [onOpen]);

  function handle(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    unlessBusy(() => began(send(event.currentTarget)));
  }

  function send(form: HTMLFormElement) {
    return mutateAsync(valuesOf(form), {
      onError: (failure) => {
        const name = faultyName(failure, form);
        const input = form.elements.namedItem(name ?? "");
        setRefusal({ field: input instanceof HTMLElement ? name : undefined, message: inFormWords(failure, form) });
        if (input instanceof HTMLElement) {
          input.closest("details")?.setAttribute("open", "");
          input.focus();
        }
      },
    });
  }

  /** A field's refusal is about what it held then. */
  function edited({ target, currentTarget: form }: SyntheticEvent<HTMLFormElement>) {
    const refused = error && field ? form.elements.namedItem(field) : null;
    if (refused instanceof HTMLElement && (refused.closest(".field") ?? refused).contains(target as Node)) {
      reset();
    }
  }

  return (
    <form className="form" ref={opened} onSubmit={handle} onChange={edited} onInvalid={() => error && field && reset()}>
      <FieldFault value={error && field ? { field, message } : undefined}>{children}</FieldFault>
      {error && !field && (
        <div ref={bringIntoView}>
          <Notice tone="bad">{explain?.(error) ?? message}</Notice>
        </div>
      )}
      <footer>
        {secondary}
        <Button type="submit" kind={danger ? "danger" : "primary"} busy={busy}>
          {submit}
        </Button>
      </footer>
    </form>
  );
}
