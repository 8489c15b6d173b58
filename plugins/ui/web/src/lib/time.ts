import { createStore } from "./store";

export const viewerZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

const ZONE_KEY = "croniq.zone";

/** Java knows zones, such as UTC+2, that browsers do not. */
export function isKnownZone(zone: string): boolean {
  return formatTime(0, "minute", zone) !== "–";
}

/** The one zone in which all times are shown and typed. */
export const shownZone = createStore(viewerZone);

/** Switching back to the browser's zone follows the browser again. */
export function switchZone(zone: string): void {
  if (zone === viewerZone) {
    localStorage.removeItem(ZONE_KEY);
  } else {
    localStorage.setItem(ZONE_KEY, zone);
  }
  shownZone.set(zone);
}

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
  offset: { timeZoneName: "longOffset" },
  year: { year: "numeric" },
  short: { ...DAY, ...CLOCK, second: "2-digit" },
  dated: { year: "numeric", ...DAY, ...CLOCK },
  weekday: { weekday: "short", ...DAY, ...CLOCK, second: "2-digit" },
  full: { weekday: "short", year: "numeric", ...DAY, ...CLOCK, second: "2-digit", timeZoneName: "short" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

export type TimeStyle = keyof typeof STYLES;

// Making a format costs far more than using one.
const formats = new Map<string, Intl.DateTimeFormat>();

export function formatTime(time: string | number, style: TimeStyle, zone = shownZone.get()): string {
  const key = `${style} ${zone}`;
  try {
    // An offset is read by code, so its digits must not follow the browser's language.
    const language = style === "offset" ? "en" : undefined;
    const format = formats.get(key) ?? new Intl.DateTimeFormat(language, { ...STYLES[style], timeZone: zone });
    formats.set(key, format);
    return format.format(new Date(time));
  } catch {
    return "–";
  }
}

const chosen = localStorage.getItem(ZONE_KEY);
if (chosen && isKnownZone(chosen)) {
  shownZone.set(chosen);
}

/** By how many milliseconds the zone's clocks are ahead of UTC at that time. */
export function zoneOffset(time: number, zone = shownZone.get()): number {
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(formatTime(time, "offset", zone)) ?? [];
  return (sign === "-" ? -60_000 : 60_000) * (Number(hours) * 60 + Number(minutes));
}

/** A time as the server writes it into a sentence. One in quotes is somebody's input, and stays as typed. */
export const TIME_IN_TEXT = /(?<!['"\w])(\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))/g;

export function withShownTimes(text: string): string {
  return text.replace(TIME_IN_TEXT, (time) => formatTime(time, "full"));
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

/** For a `datetime-local` input, which is in the shown zone. */
export function toLocalInput(time: string | null | undefined): string {
  const millis = Date.parse(time ?? "");
  return isNaN(millis) ? "" : new Date(millis + zoneOffset(millis)).toISOString().slice(0, 16);
}

/** A time that the clocks show twice is the first, and one that they skip is moved on, as schedules do. */
export function fromLocalInput(text: string): string | undefined {
  const reading = Date.parse(`${text}Z`);
  if (text === "" || isNaN(reading)) {
    return undefined;
  }
  const before = zoneOffset(reading - 86_400_000);
  const after = zoneOffset(reading + 86_400_000);
  const offset = [before, after].find((one) => zoneOffset(reading - one) === one) ?? before;
  return new Date(reading - offset).toISOString();
}

/** The first or the last instant of a time's minute. A range that is typed in minutes includes both of its ends. */
export function edgeOfMinute(edge: "start" | "end", time: string | undefined): string | undefined {
  const millis = Date.parse(time ?? "");
  return isNaN(millis) ? time : new Date(Math.floor(millis / 60_000) * 60_000 + (edge === "end" ? 59_999 : 0)).toJSON();
}
