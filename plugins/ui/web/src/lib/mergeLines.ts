import { diff3Merge, diffIndices } from "node-diff3";

/** To diff3, edits of neighbouring lines are a conflict. Here they are one only if they share a line. */
function sideBySide(base: string[], mine: string[], theirs: string[]): string[] | undefined {
  const edits = [...diffIndices(base, theirs), ...diffIndices(base, mine)]
    .map(({ buffer1: [start, length], buffer2Content: lines }) => ({ start, end: start + length, lines }))
    .sort((a, b) => a.start - b.start || a.end - b.end);
  const all: string[] = [];
  let last = { end: 0, lines: [] as string[] };
  for (const edit of edits) {
    const repeats = edit.start === last.end && edit.lines.some((line) => line !== "" && last.lines.includes(line));
    if (edit.start < last.end || repeats) {
      return undefined;
    }
    all.push(...base.slice(last.end, edit.start), ...edit.lines);
    last = edit;
  }
  return [...all, ...base.slice(last.end)];
}

/** Where both changed the same lines, mine stand, and that is a clash. */
export function mergeLines(base: string, mine: string, theirs: string): { text: string; clash: boolean } {
  const linesOf = (text: string) => text.split(/\r?\n/);
  const regions = diff3Merge(linesOf(mine), linesOf(base), linesOf(theirs)).map(({ ok, conflict }) => {
    const both = conflict ? sideBySide(conflict.o, conflict.a, conflict.b) : ok;
    return { lines: both ?? conflict?.a ?? [], clash: !both };
  });
  return { text: regions.flatMap(({ lines }) => lines).join("\n"), clash: regions.some(({ clash }) => clash) };
}
