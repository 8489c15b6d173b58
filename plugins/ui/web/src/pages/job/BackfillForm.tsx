import type { ReactNode } from "react";
import { bodyOf, client } from "@/api/client";
import { invalid } from "@/api/errors";
import { Tags } from "@/components/Badge";
import { FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { Check, Input } from "@/components/Fields";
import { Form, type Values } from "@/components/Form";
import { Card } from "@/components/Page";
import { formatCount, plural } from "@/lib/text";
import { formatTime, fromLocalInput, toLocalInput } from "@/lib/time";

const SLOTS_SHOWN = 12;

/** A dry run comes first, so that nobody starts more than they meant to. */
async function preview(job_key: string, values: Values): Promise<void> {
  const params = { path: { job_key } };
  const body = {
    from: fromLocalInput(values.text("from")) ?? "",
    to: fromLocalInput(values.text("to")) ?? "",
    parallel: Number(values.text("parallel")),
    force: values.has("force"),
  };
  const { total, left_out, slots } = await bodyOf(
    client.POST("/v1/jobs/{job_key}/backfill", { params, body: { ...body, dry_run: true } }),
  );
  if (total === 0) {
    throw invalid(
      "from",
      left_out > 0 ? "every slot of this range has succeeded or is unfinished" : "nothing was planned in this range",
    );
  }
  const shown = slots.slice(0, SLOTS_SHOWN).map((slot) => formatTime(slot, "short"));
  openDialog(
    <FormDialog
      title={`Run ${plural(total, "slot")} of ${job_key}?`}
      submit="Start backfill"
      onSubmit={() => client.POST("/v1/jobs/{job_key}/backfill", { params, body })}
    >
      <Tags tags={total > SLOTS_SHOWN ? [...shown, `and ${formatCount(total - SLOTS_SHOWN)} more`] : shown} />
      {left_out > 0 && <p>Left out, as succeeded or unfinished: {plural(left_out, "slot")}.</p>}
    </FormDialog>,
  );
}

export function BackfillForm({ jobKey }: { jobKey: string }): ReactNode {
  return (
    <Card title="New backfill">
      <Form submit="Preview" onSubmit={(values) => preview(jobKey, values)}>
        <Input name="from" label="From" type="datetime-local" required />
        <Input
          name="to"
          label="To"
          type="datetime-local"
          required
          defaultValue={toLocalInput(new Date().toISOString())}
        />
        <Input name="parallel" label="At a time" type="number" min={1} max={64} defaultValue={2} required />
        <Check name="force" label="Also slots that succeeded, or are older than the history" />
      </Form>
    </Card>
  );
}
