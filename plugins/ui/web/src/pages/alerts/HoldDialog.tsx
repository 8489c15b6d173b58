import type { ReactNode } from "react";
import { FormDialog } from "@/components/Dialog";
import { Input, Select } from "@/components/Fields";
import type { Values } from "@/components/Form";

const HOURS = [
  ["1", "1 hour"],
  ["4", "4 hours"],
  ["24", "1 day"],
  ["72", "3 days"],
  ["144", "6 days"],
] as const;

interface Props {
  title: string;
  verb: string;
  onHold: (hold: { until: string; note: string | null }, values: Values) => Promise<unknown>;
  children?: ReactNode;
}

/** Asks for how long, and why, alerts are held back. */
export function HoldDialog({ title, verb, onHold, children }: Props): ReactNode {
  function hold(values: Values) {
    const until = new Date(Date.now() + Number(values.text("until")) * 3_600_000).toISOString();
    return onHold({ until, note: values.text("note") || null }, values);
  }
  return (
    <FormDialog title={title} submit={verb} onSubmit={hold}>
      {children}
      <div className="fields">
        <Select name="until" label="For" options={HOURS} defaultValue="4" />
        <Input name="note" label="Note" placeholder="Looking into it" />
      </div>
    </FormDialog>
  );
}
