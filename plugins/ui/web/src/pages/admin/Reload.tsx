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
import { PlanView, removes } from "../sources/PlanView";
import { offerNewPlan } from "../sources/sourceActions";

const MOST_NAMED = 100;
const TITLE = "Reload the Croniqfile?";
const DRY_RUN = { params: { query: { dry_run: true } } };

async function apply(plan: Api["Plan"] | null): Promise<void> {
  const { diff } = await bodyOf(client.POST("/v1/admin/reload-config", { body: { plan_id: plan?.id ?? null } }));
  toast(`Reloaded: ${diff.added.length} added, ${diff.changed.length} changed, ${diff.removed.length} removed`);
}

function ask(result: Api["Reloaded"]): void {
  const planAgain = () => bodyOf(client.POST("/v1/admin/reload-config", DRY_RUN)).then(ask);
  openDialog(
    <FormDialog
      title={TITLE}
      submit="Reload"
      danger={result.diff.removed.length > 0 || removes(result.plan)}
      onSubmit={() => apply(result.plan).catch(offerNewPlan(TITLE, planAgain))}
    >
      <Diff result={result} />
    </FormDialog>,
  );
}

export function Reload(): ReactNode {
  const dryRun = api.useMutation("post", "/v1/admin/reload-config", { onSuccess: ask });
  return (
    <Card
      title="Croniqfile"
      actions={
        <Button icon={RefreshCw} disabled={dryRun.isPending} onClick={() => dryRun.mutate(DRY_RUN)}>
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

/** Without the plugin `sources` there is no plan, but only the keys of the jobs. */
function Diff({ result }: { result: Api["Reloaded"] }): ReactNode {
  const { file, host, plan, diff, pending_restart, warnings } = result;
  const unchanged = diff.added.length + diff.changed.length + diff.removed.length === 0;
  return (
    <>
      <p>
        {file} on {host} defines {plural(diff.total, "job")}. {!plan && unchanged && "None of them changes."}
      </p>
      {plan && <PlanView plan={plan} />}
      <Facts
        facts={[
          ["Added", !plan && keysOf(diff.added)],
          ["Changed", !plan && keysOf(diff.changed)],
          ["Removed", !plan && keysOf(diff.removed)],
          ["Needs a restart", keysOf(pending_restart)],
        ]}
      />
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </>
  );
}
