import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Tone } from "./Badge";

type Fact = readonly [name: string, value: ReactNode];

/** Names with their values. Those without a value are left out. */
export function Facts({ facts, across }: { facts: readonly Fact[]; across?: boolean }): ReactNode {
  return (
    <dl className={across ? "facts-across" : "facts"}>
      {facts
        .filter(([, value]) => value != null && value !== false && value !== "")
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** Names and values that users gave, such as a run's parameters. Null if there are none. */
export function pairsOf(pairs: Record<string, string> | null | undefined): ReactNode {
  const lines = Object.entries(pairs ?? {}).map(([name, value]) => `${name} = ${value}`);
  return lines.length === 0 ? null : <code className="lines">{lines.join("\n")}</code>;
}

interface Figure {
  name: string;
  value: ReactNode;
  note?: ReactNode;
  tone?: Tone;
  /** Where what it counts is listed. */
  to?: string;
}

export function Figures({ figures }: { figures: Figure[] }): ReactNode {
  return (
    <dl className="figures card">
      {figures.map(({ name, value, note, tone, to }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <strong data-tone={tone}>
              {to && value != null ? (
                <Link className="plain" to={to} title={name}>
                  {value}
                </Link>
              ) : (
                (value ?? "–")
              )}
            </strong>{" "}
            <span className="muted">{note}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}
