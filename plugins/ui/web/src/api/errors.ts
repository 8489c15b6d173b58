import { withShownTimes } from "@/lib/time";
import type { Api } from "./types";

/** One of a file's errors. */
interface Fault {
  file: string;
  line: number;
  column: number;
  message: string;
  suggestion?: string | null;
}

/** A refusal by the server. */
export class ApiError extends Error {
  readonly status: number;
  readonly error: string;
  readonly field?: string;
  readonly faults: Fault[];

  constructor(status: number, body: Api["Error"]) {
    super(body.message);
    this.status = status;
    this.error = body.error;
    this.field = body.field;
    this.faults = (body.errors ?? []) as unknown as Fault[];
  }
}

/** For input that the page refuses by itself, so that it shows like the server's refusals. */
export function invalid(field: string, message: string): ApiError {
  return new ApiError(400, { error: "invalid_value", message, field });
}

export async function requireOk(response: Response): Promise<Response> {
  if (response.ok) {
    return response;
  }
  // A proxy in front of a stopped server answers with a page of its own.
  const body = (await response.json().catch(() => ({
    error: "unreadable",
    message: `the server answered with status ${response.status}`,
  }))) as Api["Error"];
  throw new ApiError(response.status, body);
}

/** Whether the same request may well succeed later. */
export function isPassing(error: unknown): boolean {
  return !(error instanceof ApiError) || (error.status >= 500 && error.status !== 501);
}

function lineOf({ file, line, column, message, suggestion }: Fault): string {
  return `${line > 0 ? `${file}:${line}:${column}` : file}: ${message}${suggestion ? `; ${suggestion}` : ""}`;
}

export function messageOf(error: unknown): string {
  if (!(error instanceof ApiError)) {
    return "The server cannot be reached.";
  }
  if (error.faults.length > 0) {
    return error.faults.map(lineOf).join("\n");
  }
  const { field } = error;
  const message = withShownTimes(error.message);
  const [, first = "", second = ""] = /^([a-z]+)\s(\S*)/.exec(message) ?? [];
  // A sentence about a user or a client starts with the name, which must stay as it is spelt.
  const isName =
    /^(lacks|is|has|may)$/.test(second) && !/^(there|this|that|it|nobody|nothing)$/.test(first) && first !== field;
  return first === "" || isName ? message : message.charAt(0).toUpperCase() + message.slice(1);
}

/** The form's field that a refusal concerns: the one that it names, or else the nearest that holds it or lies in it. */
export function faultyName(error: unknown, form: HTMLFormElement): string | undefined {
  const field = error instanceof ApiError ? error.field : undefined;
  const names = [...form.elements].flatMap((element) => element.getAttribute("name") ?? []);
  const liesIn = (part: string, whole: string) =>
    `${part.replaceAll("[", ".")}.`.startsWith(`${whole.replaceAll("[", ".")}.`);
  return (
    field &&
    (names.filter((name) => liesIn(field, name)).sort((a, b) => b.length - a.length)[0] ??
      names.find((name) => liesIn(name, field)))
  );
}

/** Puts the labels of a form's fields in the place of their names in the API. */
export function inFormWords(error: unknown, form: HTMLFormElement): string {
  const labelOf = (name: string) => {
    const input = form.elements.namedItem(name);
    return input && "labels" in input ? (input as HTMLInputElement).labels?.[0]?.textContent : undefined;
  };
  const field = error instanceof ApiError ? error.field : undefined;
  const whole = messageOf(error);
  // Under its field, a refusal need not begin by naming it.
  const named = field && labelOf(field) && whole.startsWith(`${field}: `);
  const message = named ? whole.slice(field.length + 2) : whole;
  // A name of one word is also an ordinary word, so it counts only where it opens a rule about its field.
  const subject = /^([\w.[\]]+) (?:must|is|has|takes|may|needs|holds|cannot|does)\b/.exec(message)?.[1];
  const opening =
    subject && subject.toLowerCase() === field ? (labelOf(field) ?? subject.replaceAll("_", " ")) : undefined;
  // What stands in quotes is somebody's input.
  const rest = message
    .slice(opening ? subject?.length : 0)
    .replace(/(?<!\w)'[^']*'|\b[a-z]+(?:_[a-z]+)+\b/g, (word) => (labelOf(word) ? `“${labelOf(word)}”` : word));
  return (opening ?? "") + rest;
}
