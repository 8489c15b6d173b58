import { ApiError } from "./errors";

/** Whether an edit was refused because another came first. */
export function isStale(error: unknown): boolean {
  return error instanceof ApiError && error.error === "stale_version";
}

/** The members of `after` that differ from those of `before`. */
export function changesOf<T extends object>(before: T, after: T): Partial<T> {
  const changed = Object.entries(after).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name as keyof T]),
  );
  return Object.fromEntries(changed) as Partial<T>;
}
