import type { Api } from "@/api/types";
import { isSame, merged } from "@/lib/merge";
import { commandDraft, commandOf, isEmpty, numberOr, runsOf, type CommandDraft, type Value } from "./command";
import { defaultOf, valueOf, type Setting } from "./jobSettings";
import { isBlank, scheduleDraft, scheduleEdits, type ScheduleDraft } from "./scheduleDraft";

/** A job as the server had it. */
export interface Saved {
  job: Api["Job"];
  schedules: Api["Schedule"][];
}

/** A job as the editor's fields hold it. What nobody has touched stays exactly as it was read. */
export interface Draft {
  settings: Record<string, Value>;
  command: CommandDraft;
  /** By id; one that is not saved yet has an id of the editor's own. */
  schedules: Record<string, ScheduleDraft>;
}

export function draftOf(settings: Setting[], saved: Saved | undefined): Draft {
  const job = saved?.job;
  const values = settings
    .filter(({ kind }) => kind !== "command")
    .map((setting) => {
      const value = valueOf(setting, job);
      // A default that depends on the command is left empty, so that it can follow.
      const follows = setting.for_command && value === defaultOf(setting, job?.command?.kind);
      return [setting.name, follows ? "" : value] as const;
    });
  return {
    settings: Object.fromEntries(values),
    command: commandDraft(job?.command),
    schedules: Object.fromEntries(saved?.schedules.map((one) => [one.trigger_id, scheduleDraft(one)]) ?? []),
  };
}

function sent({ kind }: Setting, value: Value | undefined): unknown {
  const typed = typeof value === "string" ? value.trim() : value;
  if (isEmpty(typed)) {
    return null;
  }
  return kind === "flag"
    ? typed === "true"
    : kind === "count" || kind === "fraction"
      ? numberOr(typed as string)
      : typed;
}

/** The ids of the schedules that a save would send, in its order. */
export function sentSchedules(base: Draft, draft: Draft): string[] {
  return Object.entries(draft.schedules)
    .filter(([id, schedule]) => id in base.schedules || !isBlank(schedule))
    .map(([id]) => id);
}

/** Only what was edited, so that a save needs no rights to the rest. An empty field gives null, which is the default. */
export function editsOf(settings: Setting[], base: Draft, draft: Draft): Api["JobSettings"] {
  // The form has shown the defaults that go with the new command, so those are what is saved.
  const switched = runsOf(base.command) !== runsOf(draft.command);
  const edits: Record<string, unknown> = Object.fromEntries(
    settings
      .filter(
        ({ name, for_command }) => !isSame(base.settings[name], draft.settings[name]) || (switched && for_command),
      )
      .map((setting) => [setting.name, sent(setting, draft.settings[setting.name])]),
  );
  if (!isSame(commandOf(base.command), commandOf(draft.command))) {
    edits.command = commandOf(draft.command);
  }
  const schedules = sentSchedules(base, draft).map((id) => ({
    ...(id in base.schedules && { trigger_id: id }),
    ...scheduleEdits(base.schedules[id], draft.schedules[id]),
  }));
  const untouched = Object.keys(base.schedules).map((trigger_id) => ({ trigger_id }));
  return isSame(schedules, untouched) ? edits : { ...edits, schedules };
}

/** Says what somebody else changed, and where the edits that were typed here would undo that. */
export function conflictIn(settings: Setting[], base: Draft, mine: Draft, theirs: Draft): string {
  const parts: [string, (draft: Draft) => unknown][] = [
    ...settings.map(({ name, label, kind }): (typeof parts)[number] => [
      label,
      (draft) => (kind === "command" ? draft.command : draft.settings[name]),
    ]),
    ["Schedules", (draft) => draft.schedules],
  ];
  const changed = parts.filter(([, of]) => !isSame(of(base), of(theirs)));
  const clashes = changed
    .filter(([, of]) => !isSame(merged(of(base), of(mine), of(theirs)), merged(of(base), of(theirs), of(mine))))
    .map(([label, of]) => {
      const value = of(theirs);
      return typeof value === "string" ? `${label} (they have ${value ? `“${value}”` : "the default"})` : label;
    });
  const what = changed.map(([label]) => label).join(", ") || "a hidden value";
  return [
    `Nothing was saved, since somebody else has changed this job meanwhile: ${what}.`,
    "The form now has their changes and your edits.",
    clashes.length > 0 && `You both changed ${clashes.join(", ")}, where yours would replace theirs.`,
    "Check it, and save again.",
  ]
    .filter(Boolean)
    .join(" ");
}
