import { X } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import type { About } from "@/lib/merge";
import { Button } from "./Button";
import { Field, GrowingText, type Labelled } from "./Fields";
import type { Values } from "./Form";
import "./lists.css";

/** No text is ever split or joined, and an entry that nobody touched comes back exactly as it was given. */
interface Props<T> extends Labelled {
  defaultValue?: T;
  onChange?: (value: T) => void;
  disabled?: boolean;
}

type Pairs = Record<string, string>;

/** What a `ListInput` of this name holds. */
export function listOf(values: Values, name: string): string[] {
  return JSON.parse(values.raw(`${name}:json`) || "[]") as string[];
}

/** What a `MapInput` of this name holds. */
export function mapOf(values: Values, name: string): Pairs {
  return JSON.parse(values.raw(`${name}:json`) || "{}") as Pairs;
}

function withTyped(items: string[], typed: string): string[] {
  return typed.trim() === "" || items.includes(typed.trim()) ? items : [...items, typed.trim()];
}

/** A set of short texts, such as tags. What is still being typed counts as one of them. */
export function ListInput({
  defaultValue = [],
  onChange,
  disabled,
  placeholder,
  required,
  limit,
  ...field
}: Props<string[]> & Pick<About, "limit"> & { placeholder?: string; required?: boolean }): ReactNode {
  const [{ items, typed }, setState] = useState({ items: defaultValue, typed: "" });
  const input = useRef<HTMLInputElement>(null);
  function set(items: string[], typed: string) {
    setState({ items, typed });
    onChange?.(withTyped(items, typed));
  }
  function remove(item: string) {
    set(
      items.filter((other) => other !== item),
      typed,
    );
    input.current?.focus();
  }
  const how = typed.includes(",")
    ? "A comma is part of the entry. Press Enter between two."
    : "Press Enter to add another.";
  return (
    <Field
      {...field}
      hint={typed ? how : field.hint}
      control={(wiring) => (
        <div className="list-input">
          {items.map((item) => (
            <span key={item}>
              <span>{item}</span>
              <Button
                icon={X}
                kind="quiet"
                aria-label={`Remove ${item}`}
                disabled={disabled}
                onClick={() => remove(item)}
              />
            </span>
          ))}
          <input
            {...wiring}
            ref={input}
            data-limit={limit}
            autoComplete="off"
            autoCapitalize="none"
            spellCheck={false}
            disabled={disabled}
            required={required && items.length === 0}
            placeholder={items.length === 0 ? placeholder : undefined}
            value={typed}
            onChange={({ target }) => set(items, target.value)}
            onKeyDown={(event) => {
              if (event.key === "Enter" && typed !== "" && !event.nativeEvent.isComposing) {
                event.preventDefault();
                set(withTyped(items, typed), "");
              }
            }}
            onPaste={(event) => {
              // The input would run the lines together.
              const lines = event.clipboardData
                .getData("text")
                .trim()
                .split(/[\r\n]+/);
              if (lines.length > 1) {
                event.preventDefault();
                set(lines.reduce(withTyped, items), typed);
              }
            }}
          />
          <input type="hidden" name={`${field.name}:json`} value={JSON.stringify(withTyped(items, typed))} />
        </div>
      )}
    />
  );
}

interface Row {
  name: string;
  value: string;
  /** It came with the form, and has not been edited. */
  given?: boolean;
}

const BLANK: Row = { name: "", value: "" };

const isFilled = ({ name, value, given }: Row) => given === true || name.trim() !== "" || value !== "";

/** Rows that always end in a blank one. */
function useRows(first: Row[], onChange: (filled: Row[]) => void) {
  const [rows, setRows] = useState([...first, BLANK]);
  function set(next: Row[]) {
    setRows(next.at(-1) === BLANK ? next : [...next, BLANK]);
    onChange(next.filter(isFilled));
  }
  return {
    rows,
    edit: (at: number, part: Partial<Row>) =>
      set(rows.map((row, index) => (index === at ? { name: row.name, value: row.value, ...part } : row))),
    remove: (at: number) => set(rows.filter((_, index) => index !== at)),
  };
}

function RemoveRow({ what, shown, onClick }: { what: string; shown: boolean; onClick: () => void }): ReactNode {
  return shown ? <Button icon={X} kind="quiet" aria-label={`Remove ${what}`} onClick={onClick} /> : <span />;
}

/** Names with their values, which may have several lines. */
export function MapInput({
  defaultValue = {},
  onChange,
  disabled,
  placeholder = ["name", "value"],
  ...field
}: Props<Pairs> & { placeholder?: readonly [name: string, value: string] }): ReactNode {
  const nameOf = ({ name }: Row) => (Object.hasOwn(defaultValue, name) ? name : name.trim());
  const pairs = (filled: Row[]) => Object.fromEntries(filled.map((row) => [nameOf(row), row.value]));
  const { rows, edit, remove } = useRows(
    Object.entries(defaultValue).map(([name, value]) => ({ name, value, given: true })),
    (filled) => onChange?.(pairs(filled)),
  );
  const names = rows.map((row) => (isFilled(row) ? nameOf(row) : undefined));
  const faults = names.map((name, at) =>
    name === "" && !rows[at]?.given
      ? "Each value needs a name."
      : name !== undefined && names.indexOf(name) < at
        ? `“${name}” is there twice.`
        : undefined,
  );
  return (
    <Field
      {...field}
      error={faults.find(Boolean) ?? field.error}
      control={(wiring) => (
        <fieldset className="rows pairs" disabled={disabled}>
          {rows.map((row, at) => (
            <div key={at}>
              <input
                {...(at === 0 && wiring)}
                {...(faults.some(Boolean) && { "aria-invalid": faults[at] !== undefined })}
                ref={(input) => input?.setCustomValidity(faults[at] ?? "")}
                aria-label={`${field.label}: name ${at + 1}`}
                autoComplete="off"
                autoCapitalize="none"
                spellCheck={false}
                placeholder={row === BLANK ? placeholder[0] : undefined}
                value={row.name}
                onChange={({ target }) => edit(at, { name: target.value })}
              />
              <GrowingText
                aria-label={`${field.label}: value ${at + 1}`}
                placeholder={row === BLANK ? placeholder[1] : undefined}
                value={row.value}
                onChange={({ target }) => edit(at, { value: target.value })}
              />
              <RemoveRow what={row.name || `row ${at + 1}`} shown={row !== BLANK} onClick={() => remove(at)} />
            </div>
          ))}
          <input type="hidden" name={`${field.name}:json`} value={JSON.stringify(pairs(rows.filter(isFilled)))} />
        </fieldset>
      )}
    />
  );
}

/** Texts whose order counts, such as a program's arguments. */
export function SequenceInput({ defaultValue = [], onChange, disabled, ...field }: Props<string[]>): ReactNode {
  const { rows, edit, remove } = useRows(
    defaultValue.map((value) => ({ name: "", value, given: true })),
    (filled) => onChange?.(filled.map(({ value }) => value)),
  );
  return (
    <Field
      {...field}
      control={(wiring) => (
        <fieldset className="rows" disabled={disabled}>
          {rows.map((row, at) => (
            <div key={at}>
              <GrowingText
                {...(at === 0 && wiring)}
                aria-label={`${field.label}: ${at + 1}`}
                value={row.value}
                onChange={({ target }) => edit(at, { value: target.value })}
              />
              <RemoveRow what={`row ${at + 1}`} shown={row !== BLANK} onClick={() => remove(at)} />
            </div>
          ))}
        </fieldset>
      )}
    />
  );
}
