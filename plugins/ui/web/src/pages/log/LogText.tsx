import Anser from "anser";
import type { CSSProperties, ReactNode } from "react";
import { withStylesOnly } from "./escapes";

/** The sixteen named colours come from the theme. log.css makes any colour light or dark enough to be read. */
function colour(name: string | null, exact: string | null): string | undefined {
  if (name === "ansi-truecolor") {
    return `rgb(${exact})`;
  }
  const number = name?.match(/^ansi-palette-(\d+)$/)?.[1];
  if (number) {
    return `rgb(${Anser.ansiToJson(`\x1b[38;5;${number}m `, { remove_empty: true })[0]?.fg})`;
  }
  return name ? `var(--${name.replace("bright-", "")})` : undefined;
}

function styleOf({ fg, fg_truecolor, bg, bg_truecolor, decorations }: Anser.AnserJsonEntry): CSSProperties {
  return {
    ...{ "--ink": colour(fg, fg_truecolor), "--paper": colour(bg, bg_truecolor) },
    fontWeight: decorations.includes("bold") ? 700 : undefined,
    fontStyle: decorations.includes("italic") ? "italic" : undefined,
    textDecoration: decorations.includes("underline") ? "underline" : undefined,
  };
}

function marked(text: string, search: string): ReactNode {
  if (!search) {
    return text;
  }
  const pattern = new RegExp(`(${search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
  return text.split(pattern).map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part));
}

/** A line with its ANSI colours and the search's matches. It is never parsed as HTML. */
export function LogText({ text, search }: { text: string; search: string }): ReactNode {
  return Anser.ansiToJson(withStylesOnly(text), { use_classes: true, remove_empty: true }).map((part, index) => (
    <span key={index} className="ansi" style={styleOf(part)}>
      {marked(part.content, search)}
    </span>
  ));
}
