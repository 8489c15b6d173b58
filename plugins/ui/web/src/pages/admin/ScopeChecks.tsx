import type { ReactNode } from "react";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Check } from "@/components/Fields";

const SCOPES: Api["Scope"][] = [
  "work:poll",
  "work:ack",
  "work:renew",
  "work:events",
  "jobs:register",
  "jobs:apply",
  "jobs:trigger",
  "jobs:read",
  "jobs:write",
  "schedules:read",
  "schedules:write",
  "calendars:read",
  "calendars:write",
  "executions:read",
  "executions:cancel",
  "dead-letters:read",
  "dead-letters:write",
  "runners:read",
  "runners:write",
  "alerts:read",
  "alerts:write",
  "alerts:ack",
  "mcp:read",
  "mcp:write",
  "audit:read",
  "teams:admin",
  "users:admin",
  "api-clients:admin",
  "api-keys:admin",
  "admin",
];

export const RUNNER_SCOPES = SCOPES.filter((scope) => scope.startsWith("work:"));

/** Offers the scopes that the signed-in user can grant, under the name `scopes`. */
export function ScopeChecks({ checked }: { checked: Api["Scope"][] }): ReactNode {
  const can = useCan();
  return (
    <fieldset>
      <legend>Scopes</legend>
      <div className="checks">
        {[...new Set([...SCOPES, ...checked])]
          .filter((scope) => can(scope))
          .map((scope) => (
            <Check key={scope} name="scopes" value={scope} label={scope} defaultChecked={checked.includes(scope)} />
          ))}
      </div>
    </fieldset>
  );
}
