/* eslint-disable no-control-regex -- Control characters are this file's subject. */
import ansiRegex from "ansi-regex";

const SEQUENCE = ansiRegex();
const WEB_LINK = /\x1b]8;[^;\x07\x1b]*;(https?:\/\/[^\x07\x1b]*)(?:\x07|\x1b\\)(.{0,1000}?)\x1b]8;;(?:\x07|\x1b\\)/g;
const STYLE = /^\x1b\[([\d;:]*)m$/;
/** Bells, backspaces, what is left of a sequence that was cut off, and the marks that turn text around. */
const STRAY = /\x1b\[[\d;]*$|\x1b(?!\[[\d;]*m)|[\0-\x08\x0b-\x1a\x1c-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Newer programs join a colour's parts with colons, which Anser does not read. */
function withSemicolons(parameter: string): string {
  const [kind = "", ...parts] = parameter.split(":");
  if (kind === "38" || kind === "48") {
    return [kind, ...(parts[0] === "2" ? ["2", ...parts.slice(-3)] : parts)].join(";");
  }
  return parameter === "4:0" ? "24" : kind;
}

/**
 * Leaves only the sequences that colour and style text. A link becomes text with its address beside it, and cannot be
 * clicked: a job may print what a stranger sent it.
 */
export function withStylesOnly(text: string): string {
  return text
    .replace(WEB_LINK, (_, address: string, label: string) =>
      label.includes(address) ? label : `${label} (${address})`,
    )
    .replace(SEQUENCE, (sequence) => {
      const parameters = STYLE.exec(sequence)?.[1];
      return parameters === undefined ? "" : `\x1b[${parameters.split(";").map(withSemicolons).join(";")}m`;
    })
    .replace(/(?<=[^\r\n])\r+(?=[^\r\n])/g, "\n")
    .replace(STRAY, "");
}

export function plainText(text: string): string {
  return withStylesOnly(text).replace(SEQUENCE, "");
}
