import { createStore, pause } from "@/lib/store";
import { isPassing, requireOk } from "./errors";
import type { Api } from "./types";

/** The access token lives here alone. Across reloads, the sign-in is the HttpOnly refresh cookie. */
export type Session = { state: "restoring" | "away" | "out" } | { state: "in"; token: string; scopes: string[] };

export const session = createStore<Session>({ state: "restoring" });

/** Scripts cannot see the cookie, so this says that there is one. It also tells other tabs of a sign-in or sign-out. */
const MARK = "croniq.signed-in-at";
const RACES = 2;

let renewal: Promise<void> | undefined;

async function post(action: "login" | "refresh" | "logout", body: object = {}): Promise<Response> {
  // With keepalive, a reload in mid-request still gets the rotated cookie.
  return requireOk(await fetch(`/v1/auth/${action}`, { method: "POST", body: JSON.stringify(body), keepalive: true }));
}

async function begin(response: Response): Promise<void> {
  const { access_token: token } = (await response.json()) as Api["Tokens"];
  const claims = (token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/");
  const { scopes } = JSON.parse(atob(claims)) as { scopes: string[] };
  session.set({ state: "in", token, scopes });
}

export function forgetSession(): void {
  localStorage.removeItem(MARK);
  session.set({ state: "out" });
}

/**
 * A refresh token works once, so tabs take turns. Plain HTTP has no Web Locks: there, a tab that loses the race asks
 * again, by when the browser holds the winner's cookie.
 */
async function refresh(racesLeft: number): Promise<void> {
  const rotate = () => post("refresh");
  try {
    await begin(await (isSecureContext ? navigator.locks.request("croniq.refresh", rotate) : rotate()));
  } catch (error) {
    if (isPassing(error)) {
      throw error;
    }
    if (racesLeft === 0) {
      return forgetSession();
    }
    await pause(150 + Math.random() * 600);
    await refresh(racesLeft - 1);
  }
}

/** Gets a new access token or signs out. It fails, and keeps the sign-in, while the server is away. */
export function renewSession(): Promise<void> {
  renewal ??= refresh(isSecureContext ? RACES : 2 * RACES).finally(() => (renewal = undefined));
  return renewal;
}

export async function restoreSession(): Promise<void> {
  while (localStorage.getItem(MARK)) {
    try {
      return await renewSession();
    } catch {
      session.set({ state: "away" });
      await pause(2000);
    }
  }
  session.set({ state: "out" });
}

export async function signIn(username: string, password: string): Promise<void> {
  await begin(await post("login", { username, password, refresh_cookie: true }));
  localStorage.setItem(MARK, new Date().toISOString());
}

export async function signOut(): Promise<void> {
  await post("logout");
  forgetSession();
}

/** Says whether the signed-in user has a scope. It only hides actions: the server decides. */
export function useCan(): (scope: Api["Scope"]) => boolean {
  const current = session.use();
  return (scope) => current.state === "in" && (current.scopes.includes("admin") || current.scopes.includes(scope));
}

addEventListener("storage", ({ key }) => {
  if (key === MARK) {
    session.set({ state: "restoring" });
    void restoreSession();
  }
});
