/** The path below which the server is reached, such as `/cron`, or nothing. The server writes it into the index. */
export const ROOT = (document.querySelector("meta[name=root]")?.getAttribute("content") ?? "").replace(/\.?\/$/, "");

/** The server's address, for people to copy. */
export const ROOT_URL = location.origin + ROOT;

/** The server also answers without its path, as on its own port, but the router knows each page by one address. */
export function moveBelowRoot(): void {
  const { pathname, search, hash } = location;
  if (!pathname.startsWith(`${ROOT}/`)) {
    history.replaceState(null, "", ROOT + (pathname === ROOT ? "/" : pathname) + search + hash);
  }
}
