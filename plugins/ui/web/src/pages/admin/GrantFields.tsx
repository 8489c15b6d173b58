import type { ReactNode } from "react";
import type { Api } from "@/api/types";

import type { Values } from "@/components/Form";
import { ListInput, listOf } from "@/components/ListFields";

const PARTS = [
  { part: "runners", label: "May run commands on", hint: "Runner ids. Empty means nowhere" },
  { part: "users", label: "Only as these Unix users", hint: "Empty means any" },
  { part: "env", label: "Its sources may read the variables", hint: "Of the server, such as SHOP_*" },
  { part: "files", label: "Its sources may read the files", hint: "Of the server, such as /run/secrets/shop-*" },
  { part: "channels", label: "May send alerts to", hint: "Such as ops, or email:*@shop.example" },
] as const;

/** What a client or a team may reach on the machines. */
export function GrantFields({ grant }: { grant?: Record<string, string[]> }): ReactNode {
  return PARTS.map(({ part, label, hint }) => (
    <ListInput
      key={part}
      name={`grant.${part}`}
      label={label}
      defaultValue={grant?.[part]}
      hint={hint}
      limit={part === "users"}
    />
  ));
}

export function grantOf(values: Values): Record<string, string[]> {
  return Object.fromEntries(PARTS.map(({ part }) => [part, listOf(values, `grant.${part}`)]));
}

export function grantFacts(grant: Api["Grant"]): (readonly [string, string])[] {
  return PARTS.map(({ part, label }) => [label, grant[part].join(", ")] as const);
}
