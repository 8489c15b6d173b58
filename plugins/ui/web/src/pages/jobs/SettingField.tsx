import type { ReactNode } from "react";
import type { Api } from "@/api/types";
import { Input, Select, TextArea } from "@/components/Fields";
import { shownSetting, type Setting } from "./jobSettings";

const HOW: Partial<Record<Setting["kind"], string>> = {
  list: " Separate them with commas.",
  pairs: " Write one name=value on each line.",
  command: " Leave it empty if your own runner has a handler for this key.",
};

interface Props {
  setting: Setting;
  job?: Api["Job"];
  disabled?: boolean;
}

export function SettingField({ setting, job, disabled }: Props): ReactNode {
  const { name, kind, label, help, by_default } = setting;
  const field = { name, label, disabled, hint: help + (HOW[kind] ?? ""), defaultValue: shownSetting(setting, job) };
  if (kind === "choice" || kind === "flag") {
    const words = (kind === "flag" ? ["true", "false"] : setting.choices).map((word) => [word, word] as const);
    return <Select {...field} options={job ? words : [["", `Default (${by_default ?? "false"})`], ...words]} />;
  }
  if (kind === "pairs" || kind === "command") {
    return <TextArea {...field} rows={2} />;
  }
  const number = { count: { min: 1 }, fraction: { min: 0, max: 1, step: "any" } }[kind as string];
  return <Input {...field} {...number} type={number && "number"} placeholder={by_default ?? undefined} />;
}
