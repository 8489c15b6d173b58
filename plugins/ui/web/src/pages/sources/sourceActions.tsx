import { bodyOf, client } from "@/api/client";
import { ApiError } from "@/api/errors";
import type { Api } from "@/api/types";
import { FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { Notice } from "@/components/Notice";
import { act, toast } from "@/components/Toasts";
import { PlanView, removes } from "./PlanView";

/** The name of the server's own Croniqfile, which has no versions. */
export const SERVER = "server";

export function tellOutcome({ source, version, applied }: Api["Plan"]): void {
  toast(applied ? `${source} is at version ${version}` : `${source} is as it was`);
}

export const STALE = "Something has changed since this plan, so nothing was applied.";

export function isStale(error: unknown): boolean {
  return error instanceof ApiError && error.error === "plan_changed";
}

/** Answers the refusal of a stale plan with a dialog that makes another. */
export function offerNewPlan(title: string, showPlan: () => Promise<unknown>): (error: unknown) => void {
  return (error) => {
    if (!isStale(error)) {
      throw error;
    }
    openDialog(
      <FormDialog key="stale" title={title} submit="Plan again" onSubmit={showPlan}>
        <Notice tone="bad">{STALE}</Notice>
      </FormDialog>,
    );
  };
}

type Step = (how: { dry_run?: boolean; plan_id?: string }) => Promise<{ data?: Api["Plan"] }>;

/** Shows the plan, and carries out that plan alone. */
function askFirst(title: string, verb: string, step: Step): void {
  async function showPlan() {
    const plan = await bodyOf(step({ dry_run: true }));
    const carryOut = () => bodyOf(step({ plan_id: plan.id })).then(tellOutcome, offerNewPlan(title, showPlan));
    openDialog(
      <FormDialog title={title} submit={verb} danger={removes(plan)} onSubmit={carryOut}>
        <PlanView plan={plan} />
      </FormDialog>,
    );
  }
  act(showPlan);
}

export function rollBack(name: string, version: number): void {
  askFirst(`Roll ${name} back to version ${version}?`, "Roll back", (how) =>
    client.POST("/v1/sources/{name}/rollback", { params: { path: { name } }, body: { version, ...how } }),
  );
}

export function deleteSource(name: string): void {
  askFirst(`Delete ${name}? Its history stays.`, "Delete source", (query) =>
    client.DELETE("/v1/sources/{name}", { params: { path: { name }, query } }),
  );
}
