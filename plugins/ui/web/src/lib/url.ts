import { useSearchParams } from "react-router";
import { edgeOfMinute } from "./time";

export type Changes = Record<string, string | undefined>;

export interface Filters {
  get: (name: string) => string | undefined;
  /** Sets parameters, or removes empty ones, and goes back to the first page. */
  set: (changes: Changes) => void;
  /** The address of this view with some parameters changed. */
  with: (changes: Changes) => string;
}

const FIRST_PAGE = { page: undefined, until_id: undefined };

function changed(search: string | URLSearchParams, changes: Changes): URLSearchParams {
  const next = new URLSearchParams(search);
  Object.entries(changes).forEach(([name, value]) => (value ? next.set(name, value) : next.delete(name)));
  return next;
}

/** Filters and paging live in the URL, so that every view can be shared. */
export function useFilters(): Filters {
  const [params, setParams] = useSearchParams();
  return {
    get: (name) => params.get(name) || undefined,
    // From the location itself, since a debounced change may come after another.
    set: (changes) => setParams(changed(location.search, { ...FIRST_PAGE, ...changes }), { replace: true }),
    with: (changes) => `?${changed(params, changes).toString()}`,
  };
}

/** What the boxes From and To show, which is whole minutes with both included. */
export function timeRange(filters: Filters): { since?: string; until?: string } {
  return { since: edgeOfMinute("start", filters.get("since")), until: edgeOfMinute("end", filters.get("until")) };
}

export function jobPath(key: string, tab = ""): string {
  return `/jobs/${encodeURIComponent(key).replaceAll("%3A", ":")}${tab && `/${tab}`}`;
}

export function sourcePath(name: string, tab = ""): string {
  return `/sources/${encodeURIComponent(name)}${tab && `/${tab}`}`;
}

export function pathWith(path: string, parameters: Changes): string {
  return `${path}?${changed("", parameters).toString()}`;
}
