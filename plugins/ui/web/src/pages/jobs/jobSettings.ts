import { api } from "@/api/client";
import type { Api } from "@/api/types";
import type { Values } from "@/components/Form";
import { formatPairs, parseList, parsePairs } from "@/lib/text";

type Job = Api["Job"];
export type Setting = Api["Setting"];

/** The server describes the settings, so a new one needs no change here. */
export function useSettings(): { data: Setting[] | undefined; error: unknown } {
  return api.useQuery("get", "/v1/job-settings", {}, { refetchInterval: false });
}

/** A setting's value as people write it. Empty if it is unset. */
export function shownSetting({ name, kind, takes_none }: Setting, job: Job | undefined): string {
  const value = name
    .split(".")
    .reduce<unknown>((owner, field) => (owner as Record<string, unknown> | null)?.[field], job);
  if (value == null) {
    return "";
  }
  switch (kind) {
    case "command":
      return job?.command?.command ?? "";
    case "list":
      return (value as string[]).join(", ");
    case "pairs":
      return formatPairs(value as Record<string, string>);
    default:
      return takes_none && value === "0s" ? "none" : (value as string | number | boolean).toString();
  }
}

export type Runs = NonNullable<Job["command"]>["kind"] | undefined;

/** The default of a job that has this kind of command, or none. */
export function defaultOf({ by_default, for_command, for_http }: Setting, runs: Runs): string | null {
  return (runs === "http" ? for_http : runs ? for_command : null) ?? by_default;
}

/** What its field starts with. A default that depends on the command is left empty, so that it can follow. */
export function fieldText(setting: Setting, job: Job | undefined): string {
  const text = shownSetting(setting, job);
  return setting.for_command && text === defaultOf(setting, job?.command?.kind) ? "" : text;
}

/** The parts of a command that have fields of their own. */
export const PROCESS_PARTS = [
  { part: "env_file", label: "Secrets file", hint: "NAME=value lines on the runner's host. The values are masked." },
  { part: "memory_limit", label: "Memory limit", hint: "For all of its processes together, such as 512MiB." },
  { part: "nice", label: "Nice", hint: "From -20 to 19. The higher, the more it yields to other programs." },
  { part: "umask", label: "Umask", hint: "For the files that it creates, such as 027." },
] as const;

function processParts(values: Values): Record<string, string | number | undefined> {
  return Object.fromEntries(
    PROCESS_PARTS.filter(({ part }) => values.has(`command.${part}`)).map(({ part }) => {
      const text = values.text(`command.${part}`);
      return [part, text === "" ? undefined : part === "nice" ? Number(text) : text];
    }),
  );
}

function read({ name, kind }: Setting, values: Values, job: Job | undefined): unknown {
  const text = values.text(name);
  switch (kind) {
    case "command":
      return { ...job?.command, ...processParts(values), kind: "shell", command: text };
    case "list":
      return parseList(text);
    case "pairs":
      return parsePairs(name, text);
    case "count":
    case "fraction":
      return Number(text);
    case "flag":
      return text === "true";
    default:
      return text;
  }
}

/**
 * Only what was edited, so that saving neither undoes someone else's change nor needs rights to other fields. An empty
 * field gives null, which restores the default.
 */
export function editedSettings(settings: Setting[], values: Values, job: Job | undefined): Api["JobSettings"] {
  const before: Record<string, unknown> = job?.command ?? {};
  const partsEdited = Object.entries(processParts(values)).some(([part, value]) => value !== before[part]);
  const edited = (setting: Setting) =>
    values.has(setting.name) &&
    (values.text(setting.name) !== fieldText(setting, job).trim() || (setting.kind === "command" && partsEdited));
  // The form has shown the defaults that go with the new command, so those are what is saved.
  const switched = job && values.has("command") && Boolean(values.text("command")) !== Boolean(job.command);
  return Object.fromEntries(
    settings
      .filter((setting) => edited(setting) || (switched && setting.for_command))
      .map((setting) => [setting.name, values.text(setting.name) === "" ? null : read(setting, values, job)]),
  );
}
