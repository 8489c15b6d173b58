import type { ReactNode } from "react";
import type { Api } from "@/api/types";
import { Input, Select, TextArea } from "@/components/Fields";
import { defaultOf, fieldText, PROCESS_PARTS, type Runs, type Setting } from "./jobSettings";

const HOW: Partial<Record<Setting["kind"], string>> = {
  list: " Separate them with commas.",
  pairs: " Write one name=value on each line.",
  command: " Leave it empty if your own runner has a handler for this key.",
};

interface Props {
  setting: Setting;
  job?: Api["Job"];
  disabled?: boolean;
  runs: Runs;
  onCommand: (text: string) => void;
}

export function SettingField({ setting, job, disabled, runs, onCommand }: Props): ReactNode {
  const { name, kind, label, help, for_command } = setting;
  const usual = defaultOf(setting, runs);
  const field = { name, label, disabled, hint: help + (HOW[kind] ?? ""), defaultValue: fieldText(setting, job) };
  if (kind === "choice" || kind === "flag") {
    const words = (kind === "flag" ? ["true", "false"] : setting.choices).map((word) => [word, word] as const);
    return (
      <Select {...field} options={job && !for_command ? words : [["", `Default (${usual ?? "false"})`], ...words]} />
    );
  }
  if (kind === "command") {
    return (
      <>
        <TextArea {...field} rows={2} onChange={(event) => onCommand(event.target.value.trim())} />
        {runs && (
          <details>
            <summary>Secrets and limits</summary>
            <div className="fields">
              {PROCESS_PARTS.map(({ part, label, hint }) => (
                <Input
                  key={part}
                  {...{ label, hint }}
                  {...(part === "nice" && { type: "number", min: -20, max: 19 })}
                  name={`command.${part}`}
                  defaultValue={job?.command?.[part]}
                />
              ))}
            </div>
          </details>
        )}
      </>
    );
  }
  if (kind === "pairs") {
    return <TextArea {...field} rows={2} />;
  }
  const number = { count: { min: 1 }, fraction: { min: 0, max: 1, step: "any" } }[kind as string];
  return <Input {...field} {...number} type={number && "number"} placeholder={usual ?? undefined} />;
}
