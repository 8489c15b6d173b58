import { Fragment, useState, type ReactNode } from "react";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Facts } from "@/components/Facts";
import { Notice } from "@/components/Notice";
import { Prose, Time } from "@/components/Time";
import { formatCount, humanize, plural } from "@/lib/text";
import "./plan.css";

type Change = Api["PlanChange"];

const AT_ONCE = 100;
const MOST_NAMED = 10;
const TONES = { remove: "bad", rename: "busy", adopt: "busy", change: "warn", add: "good" } as const;
const ORDER = Object.keys(TONES);

export function removes(plan: Api["Plan"] | null): boolean {
  return plan?.changes.some(({ action }) => action === "remove") ?? false;
}

function summaryOf({ changes, jobs }: Api["Plan"]): string {
  const counts = ORDER.flatMap((action) => {
    const count = changes.filter((change) => change.action === action).length;
    return count > 0 ? [`${formatCount(count)} to ${action}`] : [];
  });
  return `${counts.join(", ") || "Nothing changes"}. It has ${plural(jobs, "job")} afterwards.`;
}

/** What an apply, a rollback or a reload would do. */
export function PlanView({ plan }: { plan: Api["Plan"] }): ReactNode {
  return (
    <>
      <p>
        <strong>{summaryOf(plan)}</strong>
      </p>
      <Changes changes={plan.changes} />
      {plan.unserved.map(({ reason, job_keys }) => (
        <Notice key={reason} tone="warn">
          No runner could take {job_keys.slice(0, MOST_NAMED).join(", ")}
          {job_keys.length > MOST_NAMED && ` and ${formatCount(job_keys.length - MOST_NAMED)} more`}: {reason}
        </Notice>
      ))}
      {plan.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </>
  );
}

export function Changes({ changes }: { changes: Change[] }): ReactNode {
  const [shown, setShown] = useState(AT_ONCE);
  // What is removed comes first and jobs come last, so that a long list hides nothing grave.
  const ordered = [...changes].sort(
    (a, b) =>
      ORDER.indexOf(a.action) - ORDER.indexOf(b.action) || Number(a.subject === "job") - Number(b.subject === "job"),
  );
  return (
    changes.length > 0 && (
      <ul className="changes" aria-label="Changes">
        {ordered.slice(0, shown).map((change) => (
          <Entry key={`${change.subject} ${change.name}`} change={change} />
        ))}
        {changes.length > shown && (
          <li>
            <Button onClick={() => setShown(shown * 4)}>Show more of {formatCount(changes.length)}</Button>
          </li>
        )}
      </ul>
    )
  );
}

function Entry({ change }: { change: Change }): ReactNode {
  const { action, subject, name, renamed_from, fields, next_fires, effects } = change;
  return (
    <li>
      <div className="row">
        <Badge tone={TONES[action]}>{action === "remove" && subject === "job" ? "Retire" : humanize(action)}</Badge>
        <span>
          <span className="muted">{subject.replace("_", " ")}</span> <span className="name">{name}</span>
          {renamed_from && <span className="muted"> from {renamed_from}</span>}
        </span>
      </div>
      <Facts
        facts={[
          ...fields.map((field) => [field.name, <Values key={field.name} field={field} />] as const),
          ["Would have fired", action !== "add" && next_fires && <Fires times={next_fires.before} />],
          ["Will fire", action !== "remove" && next_fires && <Fires times={next_fires.after} />],
        ]}
      />
      {effects.map(({ text }) => (
        <p key={text} data-tone="warn">
          <Prose text={text} />
        </p>
      ))}
    </li>
  );
}

function Values({ field: { from, to } }: { field: Change["fields"][number] }): ReactNode {
  return (
    <>
      {from !== null && (
        <>
          <del>{from}</del> →{" "}
        </>
      )}
      {to === null ? <span className="muted">unset</span> : <ins>{to}</ins>}
    </>
  );
}

function Fires({ times }: { times: string[] }): ReactNode {
  return times.length === 0
    ? "at no planned time"
    : times.map((time, index) => (
        <Fragment key={index}>
          {index > 0 && " · "}
          <Time value={time} />
        </Fragment>
      ));
}
