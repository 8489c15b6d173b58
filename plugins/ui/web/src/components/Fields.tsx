import { use, useId, type ComponentProps, type ReactNode } from "react";
import type { Options } from "./Filters";
import { FieldFault } from "./Form";

/** A field's name is that of the API, so that a refusal finds it. */
export interface Labelled {
  name: string;
  label: string;
  hint?: ReactNode;
  error?: string;
}

interface Wiring {
  id: string;
  name: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

export function Field({
  name,
  label,
  hint,
  error,
  control,
}: Labelled & { control: (wiring: Wiring) => ReactNode }): ReactNode {
  const id = useId();
  const fault = use(FieldFault);
  const message = error ?? (fault?.field === name ? fault.message : undefined);
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, name, "aria-invalid": message !== undefined, "aria-describedby": `${id}-note` })}
      <small id={`${id}-note`} data-tone={message && "bad"} aria-live="polite">
        {message ?? hint}
      </small>
    </div>
  );
}

export function Input({ name, label, hint, error, ...rest }: Labelled & ComponentProps<"input">): ReactNode {
  return (
    <Field
      {...{ name, label, hint, error }}
      control={(wiring) => <input autoComplete="off" autoCapitalize="none" spellCheck={false} {...wiring} {...rest} />}
    />
  );
}

export function TextArea({ name, label, hint, ...rest }: Labelled & ComponentProps<"textarea">): ReactNode {
  return (
    <Field
      {...{ name, label, hint }}
      control={(wiring) => <textarea rows={3} autoCapitalize="none" spellCheck={false} {...wiring} {...rest} />}
    />
  );
}

/** As low as an input until its text has more lines. An input would drop the line breaks. */
export function GrowingText({ value, ...rest }: ComponentProps<"textarea"> & { value: string }): ReactNode {
  const rows = Math.min(value.split("\n").length, 12);
  return <textarea className="growing" autoCapitalize="none" spellCheck={false} {...{ rows, value }} {...rest} />;
}

/** For a text that usually has one line, but may have several. */
export function TextInput({ name, label, hint, ...rest }: Labelled & ComponentProps<typeof GrowingText>): ReactNode {
  return <Field {...{ name, label, hint }} control={(wiring) => <GrowingText data-prose {...wiring} {...rest} />} />;
}

export function Select({
  name,
  label,
  hint,
  error,
  options,
  ...rest
}: Labelled & { options: Options } & ComponentProps<"select">): ReactNode {
  return (
    <Field
      {...{ name, label, hint, error }}
      control={(wiring) => (
        <select {...wiring} {...rest}>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    />
  );
}

export function Check({ label, ...rest }: { label: string } & ComponentProps<"input">): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}

export function ZoneInput(props: Omit<ComponentProps<typeof Input>, "name" | "label">): ReactNode {
  const list = useId();
  return (
    <>
      <Input name="timezone" label="Time zone" placeholder="UTC" list={list} {...props} />
      <datalist id={list}>
        {Intl.supportedValuesOf("timeZone").map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}
