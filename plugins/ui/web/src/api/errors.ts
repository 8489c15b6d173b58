import type { Api } from "./types";

/** A refusal by the server. */
export class ApiError extends Error {
  readonly status: number;
  readonly error: string;
  readonly field?: string;

  constructor(status: number, body: Api["Error"]) {
    super(body.message);
    this.status = status;
    this.error = body.error;
    this.field = body.field;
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

export function messageOf(error: unknown): string {
  if (!(error instanceof ApiError)) {
    return "The server cannot be reached.";
  }
  const { message, field } = error;
  const [, first = "", second = ""] = /^([a-z]+)\s(\S*)/.exec(message) ?? [];
  // A sentence about a user or a client starts with the name, which must stay as it is spelt.
  const isName =
    /^(lacks|is|has|may)$/.test(second) && !/^(there|this|that|it|nobody|nothing)$/.test(first) && first !== field;
  return first === "" || isName ? message : message.charAt(0).toUpperCase() + message.slice(1);
}
