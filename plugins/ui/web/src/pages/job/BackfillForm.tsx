import type { ReactNode } from "react";
import { Link } from "react-router";
import { bodyOf, client } from "@/api/client";
import { invalid } from "@/api/errors";
import type { Api } from "@/api/types";
import { FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { Check, Input } from "@/components/Fields";
import { Form, type Values } from "@/components/Form";
import { Notice } from "@/components/Notice";
import { Card } from "@/components/Page";
import { Time } from "@/components/Time";
import { TimeInput } from "@/components/TimeInput";
import { formatCount, plural } from "@/lib/text";
import { clock, edgeOfMinute, fromLocalInput, shownZone } from "@/lib/time";
import { jobPath, useFilters } from "@/lib/url";

const SLOTS_SHOWN = 12;

function rangeOf(values: Values) {
  return {
    from: fromLocalInput(values.text("from")) ?? "",
    to: edgeOfMinute("end", fromLocalInput(values.text("to"))) ?? "",
    parallel: Number(values.text("parallel")),
    force: values.has("force"),
  };
}

/** A dry run comes first, so that nobody starts more than they meant to. */
async function preview(job_key: string, range: ReturnType<typeof rangeOf>, changed = false): Promise<void> {
  const params = { path: { job_key } };
  const send = (body: typeof range & { dry_run?: boolean }) =>
    bodyOf(client.POST("/v1/jobs/{job_key}/backfill", { params, body }));
  const { total, left_out, slots, to } = await send({ ...range, dry_run: true });
  // While the question is open, more times pass, and a slot that was left out as unfinished may fail.
  async function start() {
    const body = { ...range, to };
    const now = await send({ ...body, dry_run: true });
    await (now.total === total && now.slots.join() === slots.join() ? send(body) : preview(job_key, body, true));
  }
  if (total === 0) {
    throw invalid(
      "from",
      left_out > 0 ? "every slot of this range has succeeded or is unfinished" : "nothing was planned in this range",
    );
  }
  openDialog(
    <FormDialog title={`Run ${plural(total, "slot")} of ${job_key}?`} submit="Start backfill" onSubmit={start}>
      {changed && <Notice tone="warn">The slots have changed since you were asked, so nothing has started.</Notice>}
      <p className="muted">Times in {shownZone.get()}</p>
      <span className="tags">
        {slots.slice(0, SLOTS_SHOWN).map((slot) => (
          <span key={slot} className="tag">
            <Time value={slot} />
          </span>
        ))}
        {total > SLOTS_SHOWN && <span className="tag">and {formatCount(total - SLOTS_SHOWN)} more</span>}
      </span>
      {left_out > 0 && <p>Left out, as succeeded or unfinished: {plural(left_out, "slot")}.</p>}
    </FormDialog>,
  );
}

/** A link may fill in the range, with the parameters `from` and `to`. */
export function BackfillForm({ row: { job, backfillable, follows } }: { row: Api["JobRow"] }): ReactNode {
  const filters = useFilters();
  if (!backfillable) {
    return (
      <Card title="Nothing to backfill here">
        <WhyNot job={job} follows={follows} />
      </Card>
    );
  }
  return (
    <Card title="New backfill">
      <Form submit="Preview" onSubmit={(values) => preview(job.job_key, rangeOf(values))}>
        <TimeInput name="from" label="From" required defaultValue={filters.get("from")} />
        <TimeInput name="to" label="To" required defaultValue={filters.get("to") ?? new Date(clock.get()).toJSON()} />
        <Input name="parallel" label="At a time" type="number" min={1} max={64} defaultValue={2} required />
        <Check name="force" label="Also slots that succeeded, or are older than the history" />
      </Form>
    </Card>
  );
}

function WhyNot({ job, follows }: Pick<Api["JobRow"], "job" | "follows">): ReactNode {
  if (job.external_grace) {
    return <p>This job runs elsewhere, and Croniq only waits for its pings. Make up for a run where the job runs.</p>;
  }
  if (follows.length === 0) {
    return <p>This job has no planned times of its own, so there are none to make up for.</p>;
  }
  return (
    <>
      <p>This step has no planned times of its own. It runs again when a job before it is backfilled.</p>
      {follows.map((key) => (
        <Link key={key} to={jobPath(key, "backfill")}>
          Backfill {key}
        </Link>
      ))}
    </>
  );
}
