import type { Api } from "@/api/types";
import { humanize } from "@/lib/text";

/** Such as "Viewer, Admin in shop". */
export function rolesOf({ role, job_keys, teams }: Api["User"]): string {
  const overall = humanize(role) + (job_keys.length > 0 ? ` of ${job_keys.join(", ")}` : "");
  const inTeams = teams.map(({ team, role }) => `${humanize(role)} in ${team}`);
  return [...(role === "none" && teams.length > 0 ? [] : [overall]), ...inTeams].join(", ");
}
