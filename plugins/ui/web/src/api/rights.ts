import { useEffect } from "react";
import { api, queries } from "./client";
import { session } from "./session";
import type { Api } from "./types";

/** As a job's key, it fits only a right that is limited to no jobs. */
export const EVERY_JOB = "*";

export function matches(glob: string, text: string): boolean {
  const pattern = glob
    .replace(/[\\^$.+()[\]{}|]/g, "\\$&")
    .replaceAll("*", ".*")
    .replaceAll("?", ".");
  return new RegExp(`^${pattern}$`, "s").test(text);
}

function holdsFor(right: Api["Right"], jobKey?: string): boolean {
  return jobKey === undefined || right.job_keys.length === 0 || right.job_keys.some((glob) => matches(glob, jobKey));
}

function useRightsQuery() {
  return api.useQuery("get", "/v1/rights", {}, { staleTime: 10_000 });
}

/** Reads everything again when the user's role or teams change, since what was refused is not asked for again. */
export function useRightsWatch(): void {
  const { data } = useRightsQuery();
  useEffect(
    () => (data ? () => void (session.get().state === "in" && queries.invalidateQueries()) : undefined),
    [data],
  );
}

/** Whether the user may read anything beyond their own account. It is undefined while that is not known. */
export function useHasRights(): boolean | undefined {
  const { data, failureCount, errorUpdateCount } = useRightsQuery();
  return data ? data.length > 0 : failureCount + errorUpdateCount > 0 || undefined;
}

/** What the signed-in user may do, team by team, or for one job. Until the server has said, their token's scopes count. */
export function useRights(jobKey?: string): Api["Right"][] {
  const current = session.use();
  const scopes = current.state === "in" ? (current.scopes as Api["Scope"][]) : [];
  const { data } = useRightsQuery();
  const rights = data ?? [
    { team: null, scopes, job_keys: [], runner_ids: [], sets_commands: scopes.includes("admin") },
  ];
  return rights.filter((right) => holdsFor(right, jobKey));
}

/** Says whether the user has a scope: for a job, or else for any. It only hides actions, since the server decides. */
export function useCan(jobKey?: string): (scope: Api["Scope"], key?: string) => boolean {
  const rights = useRights(jobKey);
  return (scope, key) =>
    rights.some((right) => holdsFor(right, key) && (right.scopes.includes("admin") || right.scopes.includes(scope)));
}

/** Says whether the user may drain, resume and remove a runner. A team also sees runners that are not its own. */
export function useManagesRunner(): (runnerId: string) => boolean {
  const rights = useRights();
  return (runnerId) =>
    rights.some(
      ({ team, scopes, runner_ids }) =>
        (scopes.includes("admin") || scopes.includes("runners:write")) &&
        (runner_ids.length === 0 ? team === null : runner_ids.some((glob) => matches(glob, runnerId))),
    );
}

/** Says whether the user is an admin of this team, or of the whole server. */
export function useLeads(): (team: string) => boolean {
  const rights = useRights();
  const can = useCan(EVERY_JOB);
  return (team) => can("admin") || rights.some((right) => right.team === team && right.scopes.includes("teams:admin"));
}
