import { MutationCache, QueryClient } from "@tanstack/react-query";
import createFetchClient from "openapi-fetch";
import createQueryClient from "openapi-react-query";
import { ROOT } from "@/lib/root";
import { ApiError, isPassing, requireOk } from "./errors";
import type { paths } from "./schema";
import { owner, renewSession, session } from "./session";

function currentToken(): string | undefined {
  const current = session.get();
  return current.state === "in" ? current.token : undefined;
}

function sendWith(token: string | undefined, request: Request): Promise<Response> {
  request.headers.set("Authorization", `Bearer ${token ?? ""}`);
  return fetch(request);
}

function isHeld(): boolean {
  return owner.get() !== undefined && currentToken() === undefined;
}

/** While pages are hidden behind the sign-in, their reads wait, since a refusal would take their forms away. */
async function whileHeld({ method }: Request): Promise<void> {
  if (isHeld() && method !== "GET") {
    throw new ApiError(401, {
      error: "signed_out",
      message: "your sign-in had ended, so nothing was done. Try again.",
    });
  }
  while (isHeld()) {
    await new Promise<void>((resolve) => {
      const stop = session.subscribe(() => resolve(stop()));
    });
  }
}

/** Sends a request as the signed-in user, renewing a token that has run out. A refusal is thrown. */
export async function send(request: Request): Promise<Response> {
  const user = owner.get();
  const token = currentToken();
  const response = await sendWith(token, request.clone());
  if (response.status !== 401 || user === undefined) {
    return requireOk(response);
  }
  if (token && token === currentToken()) {
    await renewSession();
  }
  await whileHeld(request);
  return requireOk(currentToken() && owner.get() === user ? await sendWith(currentToken(), request) : response);
}

export const client = createFetchClient<paths>({
  baseUrl: ROOT,
  fetch: send,
  querySerializer: { array: { style: "form", explode: false } },
});

/** `api.useQuery("get", path)` reads and keeps fresh. Changes go through `client`, within a form or an action. */
export const api = createQueryClient(client);

/** The body of a call to `client`, which has one whenever it does not throw. */
export async function bodyOf<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T;
}

export const queries: QueryClient = new QueryClient({
  defaultOptions: {
    // The server is often on the local network, so the browser's idea of being offline says nothing.
    queries: {
      networkMode: "always",
      refetchInterval: ({ state }) => (state.error && !isPassing(state.error) ? false : 10_000),
      retry: (failures, error) => failures < 1 && isPassing(error),
    },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    // After React has drawn the outcome, so that a page that has just been left is not read again.
    onSettled: () => void setTimeout(() => session.get().state === "in" && void queries.invalidateQueries(), 50),
  }),
});

owner.subscribe(() => queries.clear());

// A read that is sent as a POST has been refused while the pages were hidden.
session.subscribe(() => {
  if (currentToken()) {
    void queries.invalidateQueries({
      predicate: ({ state: { error } }) => error instanceof ApiError && error.status === 401,
    });
  }
});
