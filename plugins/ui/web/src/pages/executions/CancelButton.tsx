import { CircleStop } from "lucide-react";
import type { ReactNode } from "react";
import { client } from "@/api/client";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { confirm } from "@/components/Dialog";
import { isUnfinished } from "./ExecutionParts";

export function CancelButton({ execution, small }: { execution: Api["Execution"]; small?: boolean }): ReactNode {
  const { id, job_key, state } = execution;
  if (!useCan(job_key)("executions:cancel") || !isUnfinished(execution)) {
    return null;
  }
  const cancel = () =>
    confirm({
      title: `Cancel this execution of ${job_key}?`,
      consequence: state === "claimed" ? "Its runner is told to stop it. It is not retried." : "It will not run.",
      verb: "Cancel execution",
      action: () => client.POST("/v1/executions/{id}/cancel", { params: { path: { id } } }),
    });
  return small ? (
    <Button icon={CircleStop} kind="quiet" aria-label={`Cancel ${job_key}`} onClick={cancel} />
  ) : (
    <Button icon={CircleStop} onClick={cancel}>
      Cancel
    </Button>
  );
}
