import type { ReactNode } from "react";
import { useNavigate, type NavigateFunction } from "react-router";
import { bodyOf, client } from "@/api/client";
import { invalid } from "@/api/errors";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { confirmDelete, FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { Input } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { MapInput, mapOf } from "@/components/ListFields";
import { Menu, type MenuItem } from "@/components/Menu";
import { TimeInput } from "@/components/TimeInput";
import { act, toast } from "@/components/Toasts";
import { fromLocalInput } from "@/lib/time";
import { jobPath } from "@/lib/url";

export function openRunDialog(job: Api["Job"]): void {
  openDialog(<RunDialog job={job} />);
}

function RunDialog({ job }: { job: Api["Job"] }): ReactNode {
  const navigate = useNavigate();
  async function run(values: Values) {
    const body = {
      job_key: job.job_key,
      metadata: mapOf(values, "metadata"),
      run_at: fromLocalInput(values.text("run_at")),
    };
    const { execution_id, coalesced } = await bodyOf(client.POST("/v1/trigger", { body }));
    if (coalesced) {
      toast("Merged into an execution that was already waiting");
    }
    await navigate(`/executions/${execution_id}`);
  }
  return (
    <FormDialog title={`Run ${job.job_key}`} submit="Run" onSubmit={run}>
      <MapInput
        name="metadata"
        label="Parameters"
        placeholder={Object.entries(job.metadata)[0]}
        hint="They add to the job's own, for this run alone."
      />
      <TimeInput name="run_at" label="Start at" hint="Leave it empty to start now." />
    </FormDialog>
  );
}

export function setPaused({ job_key }: Api["Job"], paused: boolean): void {
  const request = { params: { path: { job_key } } };
  act(
    () =>
      paused
        ? client.POST("/v1/jobs/{job_key}/deactivate", request)
        : client.POST("/v1/jobs/{job_key}/activate", request),
    `${paused ? "Paused" : "Resumed"} ${job_key}`,
  );
}

function PauseDialog({ job }: { job: Api["Job"] }): ReactNode {
  const { job_key } = job;
  async function pause(values: Values) {
    const params = { path: { job_key } };
    // The reason is given by pausing again, which must not undo a resume, or take away a pause's end.
    const now = await bodyOf(client.GET("/v1/jobs/{job_key}", { params }));
    if (now.is_active ? !job.is_active : now.pause?.until) {
      const what = now.is_active ? "resumed the job" : "set an end for this pause";
      throw invalid("reason", `somebody has ${what} meanwhile, so nothing was saved`);
    }
    await client.POST("/v1/jobs/{job_key}/deactivate", { params, body: { reason: values.text("reason") } });
  }
  return (
    <FormDialog title={`Why is ${job_key} paused?`} submit={job.is_active ? "Pause" : "Save"} onSubmit={pause}>
      <Input name="reason" label="Reason" required hint="Whoever finds the job paused reads this." />
    </FormDialog>
  );
}

function RenameDialog({ job: { job_key } }: { job: Api["Job"] }): ReactNode {
  const navigate = useNavigate();
  async function rename(values: Values) {
    const body = { new_key: values.text("new_key") };
    await client.POST("/v1/jobs/{job_key}/rename", { params: { path: { job_key } }, body });
    await navigate(jobPath(body.new_key));
  }
  return (
    <FormDialog title={`Rename ${job_key}`} submit="Rename" onSubmit={rename}>
      <Input
        name="new_key"
        label="New key"
        required
        defaultValue={job_key}
        hint="Its history, state and waiting runs go along. Runners and triggers must use the new key from now on."
      />
    </FormDialog>
  );
}

/** The further actions that the user may take on a job. */
export function menuOf(
  job: Api["Job"],
  can: (scope: Api["Scope"]) => boolean,
  navigate: NavigateFunction,
  onDeleted?: () => unknown,
): (MenuItem | false)[] {
  const { job_key } = job;
  const editable = can("jobs:write") && job.managed_by === "api";
  const remove = () =>
    confirmDelete(
      {
        title: `Delete ${job_key}?`,
        consequence: "Its schedules, its state and its waiting runs go with it. Its history stays.",
        verb: "Delete job",
      },
      (force) =>
        client.DELETE("/v1/jobs/{job_key}", { params: { path: { job_key }, query: { force } } }).then(onDeleted),
    );
  return [
    can("jobs:write") && {
      label: job.is_active ? "Pause" : "Resume",
      onClick: () => setPaused(job, job.is_active),
    },
    // Pausing again would take away the end of a pause that has one.
    can("jobs:write") &&
      !job.pause?.until && {
        label: job.is_active ? "Pause with a reason" : "Give a reason",
        onClick: () => openDialog(<PauseDialog job={job} />),
      },
    editable && { label: "Edit", onClick: () => void navigate(jobPath(job_key, "edit")) },
    editable && { label: "Rename", onClick: () => openDialog(<RenameDialog job={job} />) },
    editable && { label: "Delete", danger: true, onClick: remove },
  ];
}

export function JobMenu({ job, onDeleted }: { job: Api["Job"]; onDeleted?: () => unknown }): ReactNode {
  const items = menuOf(job, useCan(job.job_key), useNavigate(), onDeleted);
  return <Menu label={`More for ${job.job_key}`} items={items} />;
}
