import type { ReactNode } from "react";

export interface Column<T> {
  title: string;
  cell: (row: T) => ReactNode;
  /** Takes the place of the title, which screen readers still get. */
  head?: ReactNode;
  /** `fill` shares the spare width and cuts long text, `end` is for figures, and `fit` for buttons. */
  layout?: "fill" | "end" | "fit";
  /** Goes on a line below the others where there is little room. */
  minor?: boolean;
}

interface Props<T> {
  label: string;
  rows: readonly T[];
  columns: (Column<T> | false)[];
  rowKey: (row: T) => string;
  current?: string;
  empty?: ReactNode;
}

export function Table<T>({ label, rows, columns, rowKey, current, empty }: Props<T>): ReactNode {
  if (rows.length === 0) {
    return empty;
  }
  const shown = columns.filter((column) => column !== false);
  // It names the row, so it needs no label of its own.
  const lead = shown.find(({ layout, minor }) => layout !== "fit" && !minor);
  return (
    <div className="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {shown.map(({ title, head, layout, minor }) => (
              <th key={title} scope="col" data-layout={layout} data-minor={minor} data-head={head ? true : undefined}>
                <span className={layout === "fit" ? "unseen" : undefined}>{title}</span>
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} aria-current={rowKey(row) === current || undefined}>
              {shown.map(({ title, cell, layout, minor }) => (
                <td
                  key={title}
                  data-layout={layout}
                  data-minor={minor}
                  data-lead={title === lead?.title || undefined}
                  data-label={title === lead?.title || layout === "fit" ? undefined : title}
                >
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
