import type { ReactNode } from "react";
import { Input, Select, TextInput } from "@/components/Fields";
import { ListInput, MapInput } from "@/components/ListFields";
import type { Runs, Value } from "./command";
import { defaultOf, type Setting } from "./jobSettings";

const FLAG_WORDS: Record<string, string> = { true: "yes", false: "no" };

interface Props {
  setting: Setting;
  value: Value | undefined;
  onChange: (value: Value) => void;
  runs: Runs;
  disabled?: boolean;
}

/** A kind that it does not know gets a plain input. */
export function SettingField({ setting, value, onChange, runs, disabled }: Props): ReactNode {
  const { name, kind, label, help } = setting;
  const field = { name, label, disabled, hint: help };
  if (kind === "list") {
    return <ListInput {...field} defaultValue={value as string[]} onChange={onChange} />;
  }
  if (kind === "pairs") {
    return <MapInput {...field} defaultValue={value as Record<string, string>} onChange={onChange} />;
  }
  const usual = defaultOf(setting, runs) ?? undefined;
  const text = {
    ...field,
    value: value as string,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  if (kind === "choice" || kind === "flag") {
    const word = (choice: string) => FLAG_WORDS[choice] ?? choice.replaceAll("_", " ");
    const choices = kind === "flag" ? Object.keys(FLAG_WORDS) : setting.choices;
    const unset = `Default (${word(usual ?? (kind === "flag" ? "false" : "none"))})`;
    return <Select {...text} options={[["", unset], ...choices.map((choice) => [choice, word(choice)] as const)]} />;
  }
  if (kind === "text") {
    return <TextInput {...text} placeholder={usual} />;
  }
  const inputMode = kind === "count" ? "numeric" : kind === "fraction" ? "decimal" : undefined;
  return <Input {...text} inputMode={inputMode} placeholder={usual} />;
}
