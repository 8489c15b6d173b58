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
  return error.message.replace(/^[a-z]+(?=\s)/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}
