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

const MOST_NAMED = 100;

async function apply(): Promise<void> {
  const { diff } = await bodyOf(client.POST("/v1/admin/reload-config"));
  toast(`Reloaded: ${diff.added.length} added, ${diff.changed.length} changed, ${diff.removed.length} removed`);
}

export function Reload(): ReactNode {
  const dryRun = api.useMutation("post", "/v1/admin/reload-config", {
    onSuccess: (result) =>
      openDialog(
        <FormDialog
          title="Reload the Croniqfile?"
          submit="Reload"
          danger={result.diff.removed.length > 0}
          onSubmit={apply}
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

function Diff({ result: { diff, pending_restart, warnings } }: { result: Api["Reloaded"] }): ReactNode {
  const changes = diff.added.length + diff.changed.length + diff.removed.length;
  return (
    <>
      <p>
        The file defines {plural(diff.total, "job")}. {changes === 0 && "None of them changes."}
      </p>
      <Facts
        facts={[
          ["Added", keysOf(diff.added)],
          ["Changed", keysOf(diff.changed)],
          ["Removed", keysOf(diff.removed)],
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
