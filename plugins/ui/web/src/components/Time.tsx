import type { ReactNode } from "react";
import { clock, formatRelative, formatTime, shownZone, TIME_IN_TEXT, type TimeStyle } from "@/lib/time";

interface Props {
  value: string | null | undefined;
  style?: TimeStyle | "relative";
  /** The job's zone, shown on hover beside the chosen one. */
  zone?: string | null;
}

export function Time({ value, style = "short", zone }: Props): ReactNode {
  const shown = shownZone.use();
  const now = clock.get();
  if (!value) {
    return <span className="muted">–</span>;
  }
  const there = zone && zone !== shown ? `\n${formatTime(value, "full", zone)} (${zone})` : "";
  const otherYear = style === "short" && formatTime(value, "year") !== formatTime(now, "year");
  return (
    <time dateTime={value} title={formatTime(value, "full") + there}>
      {style === "relative" ? <Relative value={value} /> : formatTime(value, otherYear ? "dated" : style)}
    </time>
  );
}

function Relative({ value }: { value: string }): ReactNode {
  return formatRelative(value, clock.use());
}

/** A sentence of the server's, with its times shown as all others are. */
export function Prose({ text, zone }: { text: string; zone?: string | null }): ReactNode {
  return text
    .split(TIME_IN_TEXT)
    .map((part, place) => (place % 2 === 0 ? part : <Time key={place} value={part} zone={zone} />));
}
