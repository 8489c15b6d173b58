import type { ReactNode } from "react";
import { Input, Select, TextArea } from "@/components/Fields";
import { ListInput, MapInput, SequenceInput } from "@/components/ListFields";
import { Notice } from "@/components/Notice";
import { isEmpty, PARTS, runsOf, type CommandDraft, type Kind, type Part, type Value } from "./command";

const KINDS = [
  ["shell", "A shell script"],
  ["exec", "A program with arguments"],
  ["http", "An HTTP request"],
] as const;

const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"].map((one) => [one, one] as const);

export function CommandFields({
  value,
  onChange,
}: {
  value: CommandDraft;
  onChange: (command: CommandDraft) => void;
}): ReactNode {
  const parts = PARTS.filter(({ of }) => of.includes(value.kind));
  const others = parts.filter(({ main }) => !main);
  const given = others.filter(({ name }) => !isEmpty(value[name])).length;
  const field = (part: Part) => (
    <PartField
      key={part.name}
      part={part}
      value={value[part.name]}
      onChange={(typed) => onChange({ ...value, [part.name]: typed })}
    />
  );
  return (
    <>
      <Select
        name="command.kind"
        label="Kind"
        options={KINDS}
        value={value.kind}
        onChange={({ target }) => onChange({ ...value, kind: target.value as Kind })}
      />
      {parts.filter(({ main }) => main).map(field)}
      {runsOf(value) && (
        <details>
          <summary>
            {value.kind === "http" ? "Method, headers and body" : "Environment, secrets and limits"}
            {given > 0 && ` (${given} set)`}
          </summary>
          <div className="fields settings">{others.map(field)}</div>
        </details>
      )}
    </>
  );
}

function PartField({
  part: { name, label, hint, input, main },
  value,
  onChange,
}: {
  part: Part;
  value: Value | undefined;
  onChange: (value: Value) => void;
}): ReactNode {
  // The server names a fault of the main part after the whole command.
  const field = main
    ? { name: "command", label, hint: `${hint ?? ""} Leave it empty if your own runner has a handler for this key.` }
    : { name: `command.${name}`, label, hint };
  const text = {
    ...field,
    value: value as string,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  switch (input) {
    case "pairs":
      return <MapInput {...field} defaultValue={value as Record<string, string>} onChange={onChange} />;
    case "sequence":
      return <SequenceInput {...field} defaultValue={value as string[]} onChange={onChange} />;
    case "numbers":
      return <ListInput {...field} defaultValue={value as string[]} onChange={onChange} />;
    case "method":
      return <Select {...text} options={[["", "GET, or POST with a body"], ...METHODS]} />;
    case "lines":
      return <TextArea {...text} rows={Math.min(Math.max(text.value.split("\n").length, 2), 16)} />;
    default:
      return <Input {...text} />;
  }
}

/** Stands in the place of the fields, for somebody who may not set a command. */
export function WhyNoCommand({ hasOne }: { hasOne: boolean }): ReactNode {
  return (
    <Notice tone="plain">
      There is no Command field, since a command runs on the runners’ machines. Only an admin may set one, or a team
      that was granted runners for it.{" "}
      {hasOne
        ? "This job keeps its command. Its parameters and its choice of runners are locked too, since they decide what the command does, and where."
        : "Without one, the job goes to a runner that has a handler for its key."}
    </Notice>
  );
}
