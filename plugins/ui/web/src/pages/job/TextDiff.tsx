import { structuredPatch } from "diff";
import { useMemo, type ReactNode } from "react";
import "./text.css";

const LONGEST_EDIT = 2000;

/** The changed lines with a few around them. With nothing to compare it with, it is the whole text. */
export function TextDiff({ before, after }: { before?: string; after: string }): ReactNode {
  const hunks = useMemo(() => {
    const marked = (mark: string, text: string) =>
      text
        .split("\n")
        .slice(0, -1)
        .map((line) => mark + line);
    if (before === undefined) {
      return [marked(" ", after)];
    }
    const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: LONGEST_EDIT });
    return patch?.hunks.map(({ lines }) => lines) ?? [[...marked("-", before), ...marked("+", after)]];
  }, [before, after]);
  return hunks.map((lines, at) => (
    <pre key={at} className="croniqfile changes">
      {lines.map((line, place) => {
        const Line = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span";
        return <Line key={place}>{`${line.charAt(0)} ${line.slice(1)}`}</Line>;
      })}
    </pre>
  ));
}
