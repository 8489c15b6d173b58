import type { Api } from "@/api/types";
import type { Values } from "@/components/Form";
import { formatPairs, parseList, parsePairs } from "@/lib/text";

type Job = Api["Job"];

interface Setting {
  show: (job: Job) => string;
  /** Empty text gives null, which restores the default. */
  read: (text: string, job?: Job) => Api["JobSettings"];
}

const numberOf = (text: string) => (text === "" ? null : Number(text));

/** How each field of the job editor maps to the API and back. */
const SETTINGS = {
  description: { show: (job) => job.description ?? "", read: (text) => ({ description: text || null }) },
  tags: { show: (job) => job.tags.join(", "), read: (text) => ({ tags: parseList(text) }) },
  command: {
    show: (job) => job.command?.command ?? "",
    read: (text, job) => ({ command: text ? { ...job?.command, kind: "shell", command: text } : null }),
  },
  "routing.require": {
    show: (job) => job.routing.require.join(", "),
    read: (text) => ({ routing: { require: parseList(text) } }),
  },
  timeout: {
    show: (job) => (job.timeout === "0s" ? "none" : job.timeout),
    read: (text) => ({ timeout: text || null }),
  },
  max_retries: { show: (job) => `${job.max_retries}`, read: (text) => ({ max_retries: numberOf(text) }) },
  max_concurrent: {
    show: (job) => `${job.max_concurrent ?? ""}`,
    read: (text) => ({ max_concurrent: numberOf(text) }),
  },
  external_grace: { show: (job) => job.external_grace ?? "", read: (text) => ({ external_grace: text || null }) },
  overlap: { show: (job) => job.overlap, read: (text) => ({ overlap: (text || null) as Api["Overlap"] | null }) },
  catch_up: { show: (job) => job.catch_up, read: (text) => ({ catch_up: (text || null) as Api["CatchUp"] | null }) },
  priority: { show: (job) => job.priority, read: (text) => ({ priority: (text || null) as Api["Priority"] | null }) },
  metadata: { show: (job) => formatPairs(job.metadata), read: (text) => ({ metadata: parsePairs("metadata", text) }) },
  dead_letter_operator_hint: {
    show: (job) => job.dead_letter_operator_hint ?? "",
    read: (text) => ({ dead_letter_operator_hint: text || null }),
  },
} satisfies Record<string, Setting>;

export type SettingName = keyof typeof SETTINGS;

export function shownSetting(name: SettingName, job: Job | undefined): string {
  return job ? SETTINGS[name].show(job) : "";
}

/** Only what was edited, so that saving neither undoes someone else's change nor needs rights to other fields. */
export function editedSettings(values: Values, job: Job | undefined): Api["JobSettings"] {
  return (Object.keys(SETTINGS) as SettingName[])
    .filter((name) => values.has(name) && values.text(name) !== shownSetting(name, job).trim())
    .reduce((settings, name) => ({ ...settings, ...SETTINGS[name].read(values.text(name), job) }), {});
}
