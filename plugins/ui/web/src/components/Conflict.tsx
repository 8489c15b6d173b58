import type { ReactNode } from "react";
import type { Change } from "@/lib/merge";
import { humanize } from "@/lib/text";
import { withShownTimes } from "@/lib/time";

const TROUBLES = {
  clash: "You changed this too, and yours would replace theirs.",
  emptied: "With your edit it would be empty, which allows any. So your edit was left out here.",
};

function inWords(value: unknown): string {
  if (typeof value === "string" || typeof value === "number") {
    return withShownTimes(`${value}`);
  }
  if (typeof value === "boolean") {
    return value ? "yes" : "no";
  }
  const parts = Array.isArray(value)
    ? value.map(inWords)
    : Object.entries(value ?? {}).map(([name, part]) => inWords(part) && `${humanize(name)}: ${inWords(part)}`);
  return parts.filter(Boolean).join(", ");
}

/** Tells what somebody else saved first, once the form holds both their changes and the user's. */
export function Conflict({ changes, submit }: { changes: Change[]; submit: string }): ReactNode {
  return (
    <>
      <p>
        <strong>Somebody else has changed this since you opened it, so nothing was saved.</strong>
      </p>
      {changes.map(({ label, limit, theirs, trouble }, at) => (
        <p key={at} className="conflict">
          {label} now: {inWords(theirs) || (limit ? "any" : "not set")}
          {trouble && <strong>{`\n${TROUBLES[trouble]}`}</strong>}
        </p>
      ))}
      <p>The form now has their changes with yours on top. Check it, and choose “{submit}” again.</p>
    </>
  );
}
