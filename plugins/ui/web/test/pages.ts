import type { Sample } from "./sample";

/** Every page, with words that it shows once its data is there. A new page gets a line here. */
export function pagesOf({ failed, letter }: Sample): Record<string, string> {
  return {
    "/": "Needs attention",
    "/timeline": "shop:sync",
    "/jobs": "file:report",
    "/jobs/new": "Create job",
    "/jobs/shop:sync/edit": "Save",
    "/jobs/shop:sync": "connection refused",
    "/jobs/shop:sync/why": "shop:sync",
    "/jobs/shop:sync/definition": "region",
    "/jobs/shop:backup/definition": "/ping/",
    "/jobs/shop:sync/revisions": "region",
    "/jobs/shop:sync/tasks": "order-42",
    "/jobs/shop:sync/backfill": "0 of 2",
    "/jobs/shop:dump/chain": "shop:report",
    "/executions": "connection refused",
    [`/executions/${failed}`]: "connecting",
    "/dead-letters": "shop:sync",
    [`/dead-letters/${letter}`]: "connecting",
    "/notes": "on Mondays",
    "/jobs/shop:sync/notes": "on Mondays",
    "/runners": "shop-worker-1",
    "/calendars?month=2031-12": "exclude annual 12-25",
    "/alerts": "shop:sync",
    "/alerts/rules": "Ready",
    "/sources": "9f2c41d",
    "/sources/server": "file:report",
    "/sources/shop": "shop:dump",
    "/sources/shop/history": "every day at 02:45",
    "/plan": "Show the plan",
    "/teams": "lead",
    "/admin": "Plugins",
    "/admin/users": "somebody.new",
    "/admin/clients": "Revoke",
    "/admin/audit": "shop:sync",
    "/account": "This one",
    "/command-line": "Approve",
    "/nowhere": "no page at this address",
  };
}

/** Those for somebody who is not signed in. */
export const OPEN_PAGES = {
  "/jobs": "Sign in to Croniq",
  "/accept-invitation#token": "Create account",
  "/reset-password#token": "Change password",
};
