import { ROOT } from "@/lib/root";
import { createStore, pause } from "@/lib/store";
import { isPassing, requireOk } from "./errors";
import type { Api } from "./types";

/** The access token lives here alone. Across reloads, the sign-in is the HttpOnly refresh cookie. */
export type Session =
  | { state: "restoring" | "away" | "out" }
  | { state: "in"; token: string; scopes: string[]; signInId: string; userId: string };

export const session = createStore<Session>({ state: "restoring" });

/** Whose pages are there. They outlast a sign-in that ends over a draft, hidden, until somebody signs in. */
export const owner = createStore<string | undefined>(undefined);

let drafts = 0;

/** For an effect, in whatever holds something that the user has typed. */
export function holdDraft(): () => void {
  drafts++;
  return () => void drafts--;
}

export function useSignedIn(): boolean {
  return session.use().state === "in";
}

function enter(next: Session, keepPages = drafts > 0): void {
  const user = next.state === "in" ? next.userId : keepPages ? owner.get() : undefined;
  if (user !== owner.get()) {
    owner.set(user);
  }
  session.set(next);
}

/** Scripts cannot see the cookie, so this says that there is one. It also tells other tabs of a sign-in or sign-out. */
const MARK = `croniq.signed-in-at${ROOT}`;
/** Says that the user has signed out, and the server has yet to hear of it. */
const LEAVING = "croniq.signing-out";
const LEAVING_PATIENCE_MILLIS = 2000;
const RACES = 2;

let renewal: Promise<void> | undefined;
let leaving: Promise<void> | undefined;

/** What the sign-in page says of how the last sign-in ended. */
export const farewell = createStore<"password-changed" | "untold" | undefined>(undefined);

/** Why single sign-on has just failed, if it has. */
export const providerFault = createStore<string | undefined>(undefined);

/** Calls what needs no credential. */
export async function postOpen<T>(path: string, body: object = {}): Promise<T> {
  // With keepalive, a reload in mid-request still gets the rotated cookie.
  const response = await requireOk(
    await fetch(ROOT + path, { method: "POST", body: JSON.stringify(body), keepalive: true }),
  );
  return (response.status === 204 ? undefined : await response.json()) as T;
}

function begin(token: string): void {
  const claims = (token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/");
  const { scopes, sign_in_id, user_id } = JSON.parse(atob(claims)) as {
    scopes: string[];
    sign_in_id: string;
    user_id: string;
  };
  farewell.set(undefined);
  enter({ state: "in", token, scopes, signInId: sign_in_id, userId: user_id });
}

export function forgetSession(keepPages = false): void {
  localStorage.removeItem(MARK);
  enter({ state: "out" }, keepPages);
}

/**
 * A refresh token works once, so tabs take turns. Plain HTTP has no Web Locks: there, a tab that loses the race asks
 * again, by when the browser holds the winner's cookie.
 */
async function refresh(racesLeft: number): Promise<void> {
  const rotate = () => postOpen<Api["Tokens"]>("/v1/auth/refresh");
  try {
    const tokens = await (isSecureContext ? navigator.locks.request("croniq.refresh", rotate) : rotate());
    begin(tokens.access_token);
  } catch (error) {
    if (isPassing(error)) {
      throw error;
    }
    if (racesLeft === 0) {
      return forgetSession(drafts > 0);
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

/** The server leaves a cookie that says how the way back from the provider ended. */
function takeOutcome(): void {
  const outcome = /(?:^|; )croniq_sign_in=([^;]+)/.exec(document.cookie)?.[1];
  if (outcome === undefined) {
    return;
  }
  document.cookie = `croniq_sign_in=; path=${ROOT}/; max-age=0`;
  if (outcome === "ok") {
    localStorage.removeItem(LEAVING);
    localStorage.setItem(MARK, new Date().toISOString());
  } else {
    providerFault.set(decodeURIComponent(outcome));
  }
}

export async function restoreSession(): Promise<void> {
  takeOutcome();
  void keepTelling();
  while (localStorage.getItem(MARK)) {
    try {
      return await renewSession();
    } catch {
      enter({ state: "away" });
      await pause(2000);
    }
  }
  enter({ state: "out" });
}

/** Takes one step of a sign-in. The answer says if another must follow. */
export async function signIn(
  step: "login" | "login/totp" | "login/enroll/totp/confirm",
  body: object,
): Promise<Api["LoginResult"]> {
  // A sign-out that arrived late would end the new sign-in.
  await tellOfLeaving();
  const answer = await postOpen<Api["LoginResult"]>(`/v1/auth/${step}`, {
    ...body,
    refresh_cookie: true,
  });
  if (answer.access_token) {
    localStorage.removeItem(LEAVING);
    providerFault.set(undefined);
    begin(answer.access_token);
    localStorage.setItem(MARK, new Date().toISOString());
  }
  return answer;
}

function tellOfLeaving(): Promise<void> {
  const tell = async () => {
    if (localStorage.getItem(LEAVING)) {
      await postOpen("/v1/auth/logout");
      localStorage.removeItem(LEAVING);
    }
  };
  leaving ??= tell()
    .catch((error: unknown) => void (isPassing(error) || localStorage.removeItem(LEAVING)))
    .finally(() => (leaving = undefined));
  return leaving;
}

async function keepTelling(): Promise<void> {
  while (localStorage.getItem(LEAVING)) {
    await Promise.race([tellOfLeaving(), pause(LEAVING_PATIENCE_MILLIS)]);
    const untold = localStorage.getItem(LEAVING) !== null;
    farewell.set(untold ? "untold" : undefined);
    await pause(untold ? 1000 : 0);
  }
}

/** It always signs this browser out. A server that cannot end the sign-in now is asked until it does, after a reload too. */
export async function signOut(): Promise<void> {
  localStorage.setItem(LEAVING, "1");
  await Promise.race([tellOfLeaving(), pause(LEAVING_PATIENCE_MILLIS)]);
  forgetSession();
  void keepTelling();
}

addEventListener("storage", ({ key }) => {
  if (key === MARK) {
    enter({ state: "restoring" });
    void restoreSession();
  }
});
