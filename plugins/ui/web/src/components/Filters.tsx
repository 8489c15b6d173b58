import { Search, X } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { Link } from "react-router";
import { useDebouncedCallback } from "use-debounce";
import { fromLocalInput, shownZone, toLocalInput } from "@/lib/time";
import { useFilters } from "@/lib/url";
import { Button } from "./Button";

/** Each filter is bound to the URL parameter of its name. */
interface Filter {
  name: string;
  label: string;
}

export type Options = readonly (readonly [value: string, label: string])[];

/** The key `/` moves to the first of these on a page. */
export function SearchFilter({ name, label }: Filter): ReactNode {
  const filters = useFilters();
  const value = filters.get(name) ?? "";
  const input = useRef<HTMLInputElement>(null);
  const apply = useDebouncedCallback((text: string) => filters.set({ [name]: text.trim() }), 200);
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) {
      input.current.value = value;
    }
  }, [value]);
  return (
    <label className="search">
      <Search />
      <input ref={input} type="search" aria-label={label} placeholder={label} onChange={(e) => apply(e.target.value)} />
    </label>
  );
}

export function SelectFilter({ name, label, any, options }: Filter & { any: string; options: Options }): ReactNode {
  const filters = useFilters();
  const value = filters.get(name) ?? "";
  return (
    <select aria-label={label} value={value} onChange={(event) => filters.set({ [name]: event.target.value })}>
      <option value="">{any}</option>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
      {value && !options.some(([option]) => option === value) && <option>{value}</option>}
    </select>
  );
}

/** A few choices side by side. The one with the empty value is the default. */
export function ChoiceFilter({ name, label, options }: Filter & { options: Options }): ReactNode {
  const filters = useFilters();
  return (
    <nav className="choices" aria-label={label}>
      {options.map(([option, text]) => (
        <Link
          key={option}
          replace
          to={filters.with({ [name]: option, page: undefined, until_id: undefined })}
          aria-current={option === (filters.get(name) ?? "") || undefined}
        >
          {text}
        </Link>
      ))}
    </nav>
  );
}

export function TimeFilter({ name, label }: Filter): ReactNode {
  const filters = useFilters();
  const zone = shownZone.use();
  const value = toLocalInput(filters.get(name));
  const input = useRef<HTMLInputElement>(null);
  // The address may change by a link or the back button. What is being typed is ahead of it, and is left alone.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) {
      input.current.value = value;
    }
  });
  return (
    <label className="row muted">
      {label}
      <input
        type="datetime-local"
        ref={input}
        title={`In ${zone}`}
        onChange={({ target }) => target.validity.valid && filters.set({ [name]: fromLocalInput(target.value) })}
        min="1970-01-02T00:00"
        max="9999-01-01T00:00"
      />
    </label>
  );
}

/** A filter that a link has set, and that can only be taken off. */
export function ChipFilter({ name, label, shown }: Filter & { shown?: string }): ReactNode {
  const filters = useFilters();
  const value = filters.get(name);
  return (
    value && (
      <Button title="Remove this filter" onClick={() => filters.set({ [name]: undefined })}>
        {label}: {shown ?? value} <X />
      </Button>
    )
  );
}
