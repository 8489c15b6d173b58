import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { bodyOf, client } from "@/api/client";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { Dialog, FormDialog } from "@/components/Dialog";
import { closeDialog, openDialog } from "@/components/dialogs";
import { Loaded } from "@/components/Loaded";
import { Time } from "@/components/Time";

function rerun(job_key: string, at: string, dry_run: boolean): Promise<Api["Rerun"]> {
  return bodyOf(client.POST("/v1/jobs/{job_key}/rerun", { params: { path: { job_key } }, body: { at, dry_run } }));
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
    refetchInterval: false,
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
        These run for the round of <Time value={at} />, each if those before it succeed.
      </p>
      <Steps label="Will run" steps={plan.data.runs} />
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
