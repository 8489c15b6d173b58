import { invalid } from "@/api/errors";

export function formatCount(count: number): string {
  return count.toLocaleString();
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** `queue_full` as `Queue full`. */
export function humanize(code: string): string {
  return code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");
}

export function parseList(text: string): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** Reads one `name=value` on each line. */
export function parsePairs(field: string, text: string): Record<string, string> {
  return Object.fromEntries(
    text.split(/\r?\n/).flatMap((line, index) => {
      const at = line.indexOf("=");
      if (line.trim() === "") {
        return [];
      }
      if (line.slice(0, Math.max(at, 0)).trim() === "") {
        throw invalid(field, `line ${index + 1} must read name=value`);
      }
      return [[line.slice(0, at).trim(), line.slice(at + 1).trim()]];
    }),
  );
}

export function formatPairs(pairs: Record<string, string>): string {
  return Object.entries(pairs)
    .map(([name, value]) => `${name}=${value}`)
    .join("\n");
}
