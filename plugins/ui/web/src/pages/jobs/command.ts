import type { Api } from "@/api/types";

export type Kind = Api["Command"]["kind"];
export type Runs = Kind | undefined;
export type Value = string | string[] | Record<string, string>;

/** A command as its fields hold it. It has the parts of every kind, so that trying another kind loses nothing. */
export type CommandDraft = { kind: Kind } & Partial<Record<Part["name"], Value>>;

export interface Part {
  name: Exclude<keyof Api["Command"], "kind">;
  of: Kind[];
  input: "line" | "lines" | "number" | "numbers" | "sequence" | "pairs" | "method";
  label: string;
  hint?: string;
  /** Without it there is no command. */
  main?: boolean;
}

const PROCESS: Kind[] = ["shell", "exec"];

// prettier-ignore
export const PARTS: Part[] = [
  { name: "command", of: ["shell"], input: "lines", label: "Command", hint: "What a shell runner executes.", main: true },
  { name: "argv", of: ["exec"], input: "sequence", label: "Program and arguments", hint: "One in each row. No shell reads them.", main: true },
  { name: "url", of: ["http"], input: "line", label: "URL", hint: "What a shell runner requests.", main: true },
  { name: "workdir", of: PROCESS, input: "line", label: "Directory", hint: "Where it starts." },
  { name: "user", of: PROCESS, input: "line", label: "User", hint: "The Unix user that it runs as." },
  { name: "shell", of: ["shell"], input: "line", label: "Shell", hint: "The default is /bin/sh." },
  { name: "success_codes", of: PROCESS, input: "numbers", label: "Success codes", hint: "With none, only 0 counts." },
  { name: "env_file", of: PROCESS, input: "line", label: "Secrets file", hint: "NAME=value lines on the runner's host. The values are masked." },
  { name: "memory_limit", of: PROCESS, input: "line", label: "Memory limit", hint: "For all of its processes together, such as 512MiB." },
  { name: "nice", of: PROCESS, input: "number", label: "Nice", hint: "From -20 to 19. The higher, the more it yields to other programs." },
  { name: "umask", of: PROCESS, input: "line", label: "Umask", hint: "For the files that it creates, such as 027." },
  { name: "env", of: PROCESS, input: "pairs", label: "Environment" },
  { name: "stdin", of: PROCESS, input: "lines", label: "Standard input" },
  { name: "method", of: ["http"], input: "method", label: "Method" },
  { name: "expect_status", of: ["http"], input: "numbers", label: "Expected statuses", hint: "With none, any 2xx counts." },
  { name: "headers", of: ["http"], input: "pairs", label: "Headers" },
  { name: "body", of: ["http"], input: "lines", label: "Body" },
];

function typedAs({ input }: Part, value: unknown): Value {
  switch (input) {
    case "pairs":
      return (value ?? {}) as Record<string, string>;
    case "sequence":
    case "numbers":
      return ((value ?? []) as unknown[]).map(String);
    default:
      return (value as string | number | undefined)?.toString() ?? "";
  }
}

export function commandDraft(command: Api["Command"] | null | undefined): CommandDraft {
  const parts = PARTS.map((part) => [part.name, typedAs(part, command?.[part.name])] as const);
  return { kind: command?.kind ?? "shell", ...Object.fromEntries(parts) };
}

export function isEmpty(value: Value | undefined): boolean {
  return (typeof value === "string" ? value : Object.keys(value ?? {})).length === 0;
}

/** What is no number goes as it was typed, so that the server refuses it. */
export function numberOr(text: string): number | string {
  return /^-?\d*\.?\d+$/.test(text.trim()) ? Number(text) : text;
}

export function runsOf(draft: CommandDraft): Runs {
  const main = PARTS.find((part) => part.main && part.of.includes(draft.kind));
  const value = main && draft[main.name];
  return isEmpty(typeof value === "string" ? value.trim() : value) ? undefined : draft.kind;
}

/** Null for a job that a handler runs. */
export function commandOf(draft: CommandDraft): Api["Command"] | null {
  const parts = PARTS.filter(({ name, of }) => of.includes(draft.kind) && !isEmpty(draft[name])).map(
    ({ name, input }) => {
      const value = draft[name];
      const numbers = input === "numbers" ? (value as string[]).map(numberOr) : undefined;
      return [name, numbers ?? (input === "number" ? numberOr(value as string) : value)] as const;
    },
  );
  return runsOf(draft) ? { kind: draft.kind, ...Object.fromEntries(parts) } : null;
}
