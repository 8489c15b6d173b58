import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { bodyOf, client } from "@/api/client";
import { ApiError } from "@/api/errors";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { Dialog, FormDialog } from "@/components/Dialog";
import { closeDialog, openDialog } from "@/components/dialogs";
import { Loaded } from "@/components/Loaded";
import { Time } from "@/components/Time";

function rerun(job_key: string, at: string, dry_run: boolean): Promise<Api["Rerun"]> {
  return bodyOf(client.POST("/v1/jobs/{job_key}/rerun", { params: { path: { job_key } }, body: { at, dry_run } }));
}

function endsWithTheRound(error: unknown): boolean {
  return error instanceof ApiError && ["round_running", "backfill_running"].includes(error.error);
}

export function openRerunDialog(jobKey: string, at: string): void {
  openDialog(<RerunDialog jobKey={jobKey} at={at} />);
}

/** It shows what will run, and what will not, before anything does. */
function RerunDialog({ jobKey, at }: { jobKey: string; at: string }): ReactNode {
  const title = `Run from ${jobKey}`;
  const plan = useQuery({
    queryKey: ["rerun", jobKey, at],
    queryFn: () => rerun(jobKey, at, true),
    gcTime: 0,
    staleTime: "static",
    refetchInterval: ({ state }) => !state.data && (endsWithTheRound(state.error) ? 1000 : 10_000),
  });
  if (!plan.data) {
    return (
      <Dialog title={title}>
        <div className="stack">
          <Loaded query={plan}>{() => null}</Loaded>
          <div className="row">
            <Button onClick={closeDialog}>Close</Button>
          </div>
        </div>
      </Dialog>
    );
  }
  return (
    <FormDialog title={title} submit="Run" onSubmit={() => rerun(jobKey, at, false)}>
      <p>
        If nothing fails, these run for the round of <Time value={at} />:
      </p>
      <Steps label="Will run" steps={plan.data.runs} />
      {plan.data.on_failure.length > 0 && (
        <>
          <p>These run only on a failure:</p>
          <Steps label="Only on a failure" steps={plan.data.on_failure} />
        </>
      )}
      {plan.data.left_out.length > 0 && (
        <>
          <p>These do not run now:</p>
          <Steps label="Will not run" steps={plan.data.left_out} />
        </>
      )}
    </FormDialog>
  );
}

function Steps({ label, steps }: { label: string; steps: Api["RerunStep"][] }): ReactNode {
  return (
    <ol className="rerun-steps" aria-label={label}>
      {steps.map(({ job_key, note }) => (
        <li key={job_key}>
          <strong>{job_key}</strong> <span className="muted">{note}</span>
        </li>
      ))}
    </ol>
  );
}
