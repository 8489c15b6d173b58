import { diffArrays } from "diff";
import { plainText } from "./escapes";
import type { Line } from "./useLog";

export interface Row {
  seq: number;
  text: string;
}

/** Lines that both logs have, as the failed one wrote them, or that only one has. */
export interface Stretch {
  side: "both" | "good" | "failed";
  rows: Row[];
}

const LONGEST_LINE = 2000;
/** Finding the fewest changes takes time by the square of their number. */
const MOST_CHANGES = 1500;
/** A number that takes so many values in the good log is a counter. */
const COUNTER_VALUES = 3;

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
const TIMES = [
  /\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]{0,3}day)?\b/,
  /\d{4}[-/.]\d\d[-/.]\d\dT?|\b\d\d?[-/.]\d\d?[-/.]\d{4}\b/,
  new RegExp(String.raw`\b\d\d?[ /-]${MONTH}[ /-]\d{4}|\b${MONTH} {1,2}\d\d?\b`),
  /\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?:Z| ?[AP]M| ?[+-]\d\d:?\d\d)?/,
  /\b(?:\d{1,9}(?:\.\d{1,9})? ?(?:[nµum]s|s|secs?|seconds?|m|mins?|minutes?|h|[kmg]i?b\/s)){1,4}\b/,
];
const IDS = [
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/,
  /\b0x[\da-f]+\b|(?<![a-z\d])(?=[a-f]*\d)[\da-f]{8,}(?![a-z\d])/,
  /\b(?=[a-z]*\d)[a-z\d]{20,}\b/,
  /\btmp[./][\w.-]+|\bpid[ =:]{1,2}\d+|(?<=\w)\[\d+\]|(?<=\.\d{1,3}):\d{5}\b/,
];
const CHANGING = new RegExp([...IDS, ...TIMES].map(({ source }) => source).join("|"), "gi");
const NUMBER = /\d+/g;

function rowOf({ seq, message }: Line): Row {
  return { seq, text: plainText(message.length > LONGEST_LINE ? `${message.slice(0, LONGEST_LINE)}…` : message) };
}

function steady({ text }: Row): string {
  return text.replace(CHANGING, "*").replace(/\s+/g, " ").trim();
}

/** Gives a function that blanks a line's counters. Other numbers stay, since a status or a total may be the clue. */
function counterMask(goodLines: string[]): (line: string) => string {
  const values = new Map<string, Set<string>[]>();
  for (const line of goodLines) {
    const shape = line.replace(NUMBER, "0");
    const places = values.get(shape) ?? [];
    line.match(NUMBER)?.forEach((number, place) => (places[place] ??= new Set()).add(number));
    values.set(shape, places);
  }
  return (line) => {
    const places = values.get(line.replace(NUMBER, "0"));
    let place = 0;
    return line.replace(NUMBER, (number) => ((places?.[place++]?.size ?? 0) >= COUNTER_VALUES ? "*" : number));
  };
}

/** For excerpts, and logs that have little in common: each line is looked for anywhere in the other. */
function regardlessOfOrder(good: Row[], failed: Row[], goodKeys: string[], failedKeys: string[]): Stretch[] {
  const [inGood, inFailed] = [new Set(goodKeys), new Set(failedKeys)];
  const stretches: Stretch[] = [];
  failed.forEach((row, at) => {
    const side = inGood.has(failedKeys[at] ?? "") ? "both" : "failed";
    if (stretches.at(-1)?.side !== side) {
      stretches.push({ side, rows: [] });
    }
    stretches.at(-1)?.rows.push(row);
  });
  const rows = good.filter((_, at) => !inFailed.has(goodKeys[at] ?? ""));
  return rows.length > 0 ? [...stretches, { side: "good", rows }] : stretches;
}

/**
 * What differs between two logs, apart from times, durations, ids and counters.
 *
 * @param middle more of a good log that is given in part. These lines are not new in the failed one, and are not shown.
 */
export function compareLogs(goodLines: Line[], failedLines: Line[], middle: Line[]): Stretch[] {
  const [good, failed] = [goodLines.map(rowOf), failedLines.map(rowOf)];
  const steadyGood = [...good, ...middle.map(rowOf)].map(steady);
  const mask = counterMask(steadyGood);
  const [goodKeys, failedKeys] = [steadyGood.map(mask), failed.map(steady).map(mask)];
  const changes = middle.length === 0 && diffArrays(goodKeys, failedKeys, { maxEditLength: MOST_CHANGES });
  if (!changes) {
    return regardlessOfOrder(good, failed, goodKeys, failedKeys);
  }
  return changes.map(({ added, removed, count }) => {
    const ofGood = added ? [] : good.splice(0, count);
    return removed
      ? { side: "good", rows: ofGood }
      : { side: added ? "failed" : "both", rows: failed.splice(0, count) };
  });
}
