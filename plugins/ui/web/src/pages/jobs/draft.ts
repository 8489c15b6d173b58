import type { Api } from "@/api/types";
import { isSame, merge, type Change } from "@/lib/merge";
import { commandDraft, commandOf, isEmpty, numberOr, PARTS, runsOf, type CommandDraft, type Value } from "./command";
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

const SCHEDULE_LABELS: Record<string, string> = {
  timezone: "Time zone",
  calendar: "Calendar",
  window: "Only between",
  enabled: "Switched on",
};

/** With none of these, a job runs on more runners, or any 2xx answer counts as a success. */
const LIMITS = ["routing.require", "routing.exclude", "expect_status"];

export function mergeDrafts(
  settings: Setting[],
  drafts: Record<"base" | "mine" | "theirs", Draft>,
): { merged: Draft; changes: Change[] } {
  const { base, mine, theirs } = drafts;
  return merge(drafts, ([group, name, entry]) => {
    const labelled = (label = "Command") => (entry === undefined ? label : `${label}: ${entry}`);
    const limit = LIMITS.includes(name ?? "");
    if (group === "schedules") {
      const old = base.schedules[name ?? ""];
      const schedule = old ? `Schedule “${old.cron_expression}”` : "New schedule";
      return { label: [schedule, SCHEDULE_LABELS[entry ?? ""]].filter(Boolean).join(": ") };
    }
    if (group === "command") {
      const part = PARTS.find((one) => one.name === name);
      // An edit of one kind of command would vanish behind a switch to another.
      const switched = name === undefined && mine.command.kind !== theirs.command.kind;
      return { label: labelled(part?.label), limit, whole: switched || part?.input === "sequence" };
    }
    return { label: labelled(settings.find((one) => one.name === name)?.label), limit };
  });
}
