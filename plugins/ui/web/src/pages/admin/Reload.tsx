import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { api, bodyOf, client } from "@/api/client";
import { messageOf } from "@/api/errors";
import type { Api } from "@/api/types";
import { Tags } from "@/components/Badge";
import { Button } from "@/components/Button";
import { FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { Facts } from "@/components/Facts";
import { Notice } from "@/components/Notice";
import { Card } from "@/components/Page";
import { toast } from "@/components/Toasts";
import { plural } from "@/lib/text";
import { formatTime } from "@/lib/time";

const MOST_NAMED = 100;

async function apply(plan: Api["Plan"] | null): Promise<void> {
  const { diff } = await bodyOf(client.POST("/v1/admin/reload-config", { body: { plan_id: plan?.id ?? null } }));
  toast(`Reloaded: ${diff.added.length} added, ${diff.changed.length} changed, ${diff.removed.length} removed`);
}

export function Reload(): ReactNode {
  const dryRun = api.useMutation("post", "/v1/admin/reload-config", {
    onSuccess: (result) =>
      openDialog(
        <FormDialog
          title="Reload the Croniqfile?"
          submit="Reload"
          danger={result.diff.removed.length > 0 || !!result.plan?.changes.some(({ action }) => action === "remove")}
          onSubmit={() => apply(result.plan)}
        >
          <Diff result={result} />
        </FormDialog>,
      ),
  });
  return (
    <Card
      title="Croniqfile"
      actions={
        <Button
          icon={RefreshCw}
          disabled={dryRun.isPending}
          onClick={() => dryRun.mutate({ params: { query: { dry_run: true } } })}
        >
          Reload…
        </Button>
      }
    >
      <p className="muted">You see what would change before anything does. A file with an error changes nothing.</p>
      {dryRun.error && (
        <Notice tone="bad">
          <pre>{messageOf(dryRun.error)}</pre>
        </Notice>
      )}
    </Card>
  );
}

function keysOf(keys: string[]): ReactNode {
  const more = keys.length > MOST_NAMED ? [`and ${keys.length - MOST_NAMED} more`] : [];
  return keys.length > 0 && <Tags tags={[...keys.slice(0, MOST_NAMED), ...more]} />;
}

function linesOf({ action, subject, name, renamed_from, fields, next_fires, effects }: Api["PlanChange"]): string[] {
  const next = (times: string[]) => (times[0] ? formatTime(times[0], "full") : "none");
  return [
    `${action} ${subject.replace("_", " ")} ${name}${renamed_from ? ` from ${renamed_from}` : ""}`,
    ...fields.map((field) => `  ${field.name}: ${field.from ?? "(unset)"} → ${field.to ?? "(unset)"}`),
    ...(next_fires ? [`  next fire: ${next(next_fires.before)} → ${next(next_fires.after)}`] : []),
    ...effects.map(({ text }) => `  ${text}`),
  ];
}

function Plan({ plan: { changes, unserved } }: { plan: Api["Plan"] }): ReactNode {
  // Jobs come last, so that a long list of them hides no other change.
  const ordered = [...changes].sort((a, b) => Number(a.subject === "job") - Number(b.subject === "job"));
  const more = changes.length > MOST_NAMED ? [`and ${changes.length - MOST_NAMED} more`] : [];
  return (
    <>
      {changes.length > 0 && <pre>{[...ordered.slice(0, MOST_NAMED).flatMap(linesOf), ...more].join("\n")}</pre>}
      {unserved.map(({ reason, job_keys }) => (
        <Notice key={reason} tone="warn">
          No runner could take {plural(job_keys.length, "job")}, such as {job_keys[0]}: {reason}
        </Notice>
      ))}
    </>
  );
}

function Diff({ result }: { result: Api["Reloaded"] }): ReactNode {
  const { file, host, plan, diff, pending_restart, warnings } = result;
  const changes = plan?.changes.length ?? diff.added.length + diff.changed.length + diff.removed.length;
  return (
    <>
      <p>
        {file} on {host} defines {plural(diff.total, "job")}.{" "}
        {changes === 0 && (plan ? "Nothing changes." : "None of them changes.")}
      </p>
      <Facts
        facts={[
          ["Added", keysOf(diff.added)],
          ["Changed", keysOf(diff.changed)],
          ["Removed", keysOf(diff.removed)],
          ["Needs a restart", keysOf(pending_restart)],
        ]}
      />
      {plan && <Plan plan={plan} />}
      {[...warnings, ...(plan?.warnings ?? [])].map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </>
  );
}
