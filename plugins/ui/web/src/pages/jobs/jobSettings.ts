import { api } from "@/api/client";
import type { Api } from "@/api/types";
import type { Runs, Value } from "./command";

export type Setting = Api["Setting"];

/** The server describes the settings, so a new one needs no change here. */
export function useSettings(): { data: Setting[] | undefined; error: unknown } {
  return api.useQuery("get", "/v1/job-settings", {}, { refetchInterval: false });
}

/** As people write it, and empty if it is unset. It is not for the command. */
export function valueOf({ name, kind, takes_none }: Setting, job: Api["Job"] | undefined): Value {
  const value = name
    .split(".")
    .reduce<unknown>((owner, field) => (owner as Record<string, unknown> | null)?.[field], job);
  switch (kind) {
    case "list":
      return (value ?? []) as string[];
    case "pairs":
      return (value ?? {}) as Record<string, string>;
    default:
      return takes_none && value === "0s" ? "none" : ((value as string | number | boolean | null)?.toString() ?? "");
  }
}

/** The default of a job that has this kind of command, or none. */
export function defaultOf({ by_default, for_command, for_http }: Setting, runs: Runs): string | null {
  return (runs === "http" ? for_http : runs ? for_command : null) ?? by_default;
}
