import { createStore } from "./store";

export const viewerZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Ticks each second, for times that read "5s ago". */
export const clock = createStore(Date.now());
setInterval(() => clock.set(Date.now()), 1000);

const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const DAY = { month: "short", day: "numeric" } as const;

const STYLES = {
  minute: CLOCK,
  second: { ...CLOCK, second: "2-digit" },
  milli: { ...CLOCK, second: "2-digit", fractionalSecondDigits: 3 },
  day: DAY,
  short: { ...DAY, ...CLOCK, second: "2-digit" },
  dated: { year: "numeric", ...DAY, ...CLOCK },
  weekday: { weekday: "short", ...DAY, ...CLOCK, second: "2-digit" },
  full: { weekday: "short", year: "numeric", ...DAY, ...CLOCK, second: "2-digit", timeZoneName: "short" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

export type TimeStyle = keyof typeof STYLES;

// Making a format costs far more than using one.
const formats = new Map<string, Intl.DateTimeFormat>();

export function formatTime(time: string | number, style: TimeStyle, zone = viewerZone): string {
  const key = `${style} ${zone}`;
  try {
    const format = formats.get(key) ?? new Intl.DateTimeFormat(undefined, { ...STYLES[style], timeZone: zone });
    formats.set(key, format);
    return format.format(new Date(time));
  } catch {
    // Java knows zones, such as UTC+2, that browsers do not.
    return "–";
  }
}

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1000],
] as const;

/** The largest units that apply, as in `2h 5m`. */
function inUnits(millis: number, count: number): string {
  const first = UNITS.findIndex(([, size]) => millis >= size);
  return UNITS.map(([unit, size], i) => ({
    unit,
    amount: Math.floor((millis % (UNITS[i - 1]?.[1] ?? Infinity)) / size),
  }))
    .slice(first, first + count)
    .filter(({ amount }) => amount > 0)
    .map(({ amount, unit }) => `${amount}${unit}`)
    .join(" ");
}

export function formatDuration(millis: number | null | undefined): string {
  if (millis == null) {
    return "–";
  }
  if (millis < 1000) {
    return `${Math.round(millis)}ms`;
  }
  return millis < 10_000 ? `${Number((millis / 1000).toFixed(1))}s` : inUnits(millis, 2);
}

export function formatRelative(time: string, now: number): string {
  const ahead = Date.parse(time) - now;
  const distance = Math.abs(ahead);
  if (distance < 1000) {
    return "now";
  }
  const amount = inUnits(distance, distance >= 3_600_000 && distance < 7 * 86_400_000 ? 2 : 1);
  return ahead > 0 ? `in ${amount}` : `${amount} ago`;
}

/** For a `datetime-local` input, which is in the viewer's zone. */
export function toLocalInput(time: string | null | undefined): string {
  const date = new Date(time ?? NaN);
  return isNaN(date.getTime())
    ? ""
    : new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function fromLocalInput(text: string): string | undefined {
  return new Date(text).toJSON() ?? undefined;
}
