import type { ReactNode } from "react";
import { clock, formatRelative, formatTime, viewerZone, type TimeStyle } from "@/lib/time";

interface Props {
  value: string | null | undefined;
  style?: TimeStyle | "relative";
  /** The job's zone, shown on hover beside the viewer's. */
  zone?: string | null;
}

export function Time({ value, style = "short", zone }: Props): ReactNode {
  if (!value) {
    return <span className="muted">–</span>;
  }
  const there = zone && zone !== viewerZone ? `\n${formatTime(value, "full", zone)} (${zone})` : "";
  const otherYear = style === "short" && new Date(value).getFullYear() !== new Date().getFullYear();
  return (
    <time dateTime={value} title={formatTime(value, "full") + there}>
      {style === "relative" ? <Relative value={value} /> : formatTime(value, otherYear ? "dated" : style)}
    </time>
  );
}

function Relative({ value }: { value: string }): ReactNode {
  return formatRelative(value, clock.use());
}
