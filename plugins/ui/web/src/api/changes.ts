import { ApiError } from "./errors";

/** Whether an edit was refused because another came first. */
export function isStale(error: unknown): boolean {
  return error instanceof ApiError && error.error === "stale_version";
}

/** The key that a job has now, if this refusal says that it was renamed. */
export function renamedTo(error: unknown): string | undefined {
  const renamed = error instanceof ApiError && error.error === "job_renamed";
  return renamed ? /'([^']+)'$/.exec(error.message)?.[1] : undefined;
}
