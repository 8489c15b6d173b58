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

/** Those that hold every word. First come a label that was typed in full, and then those that begin so. */
export function matching(commands: Command[], words: string[]): Command[] {
  const typed = words.join(" ");
  const rank = ({ label }: Command) =>
    Number(label.toLowerCase() === typed) + Number(label.toLowerCase().startsWith(typed));
  return commands
    .filter(({ label, hint }) => words.every((word) => `${label} ${hint ?? ""}`.toLowerCase().includes(word)))
    .sort((a, b) => rank(b) - rank(a));
}
