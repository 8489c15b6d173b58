import type { LucideIcon } from "lucide-react";

export interface Command {
  label: string;
  icon: LucideIcon;
  /** Stands beside the label, and is searched with it. */
  hint?: string | null;
  run: () => unknown;
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().split(/\s+/).filter(Boolean);
}

/** Those that hold every word, and first those whose label begins with the first. */
export function matching(commands: Command[], words: string[]): Command[] {
  const begins = ({ label }: Command) => Number(label.toLowerCase().startsWith(words[0] ?? ""));
  return commands
    .filter(({ label, hint }) => words.every((word) => `${label} ${hint ?? ""}`.toLowerCase().includes(word)))
    .sort((a, b) => begins(b) - begins(a));
}
