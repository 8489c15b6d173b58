import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef, type KeyboardEvent, type MouseEvent, type ReactNode, type SyntheticEvent } from "react";
import { useNavigate } from "react-router";
import { useFilters } from "@/lib/url";
import { linkAfter } from "./keys";
import { Row } from "./Row";
import { zoomed, type View } from "./view";

const CLOSER: Record<string, number> = { "+": 1, "=": 1, "-": -1 };

interface Props {
  view: View;
  total: number;
  /** Hears what the bar under the pointer, or the one with the focus, says. */
  onPoint: (label: string | null) => void;
}

/** Only the rows on screen are read and drawn. */
export function Grid({ view, total, onPoint }: Props): ReactNode {
  const grid = useRef<HTMLDivElement>(null);
  const navigate = useNavigate();
  const filters = useFilters();
  const rows = useVirtualizer({
    count: total,
    getScrollElement: () => grid.current,
    estimateSize: () => (view.rows === "jobs" ? 29 : 150),
    overscan: view.rows === "jobs" ? 4 : 1,
  });

  function follow(event: MouseEvent) {
    const { to } = (event.target as HTMLElement).dataset;
    if (to && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
      event.preventDefault();
      void navigate(to);
    }
  }

  function move(event: KeyboardEvent<HTMLElement>) {
    if (event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    const current = event.target as HTMLElement;
    const closer = CLOSER[event.key];
    const next = closer ? event.currentTarget : linkAfter(event.key, event.currentTarget, current);
    if (next) {
      event.preventDefault();
      next.focus();
    }
    if (closer) {
      filters.set(zoomed(view, closer, Number(current.dataset.at ?? (view.from + view.to) / 2)));
    }
  }

  const point = ({ target }: SyntheticEvent) =>
    onPoint((target as HTMLElement).dataset.to ? (target as HTMLElement).ariaLabel : null);

  return (
    <div
      ref={grid}
      role="grid"
      className="timeline-grid"
      tabIndex={0}
      aria-label={`Timeline of ${view.rows}`}
      aria-description="The arrow keys move between bars and rows. Plus and minus zoom."
      aria-rowcount={total}
      onClick={follow}
      onKeyDown={move}
      onFocus={point}
      onMouseOver={point}
      onMouseLeave={() => onPoint(null)}
    >
      <div role="rowgroup" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            ref={rows.measureElement}
            role="row"
            className="timeline-row"
            aria-rowindex={index + 1}
            data-index={index}
            style={{ top: start }}
          >
            <Row view={view} index={index} settled={!rows.isScrolling} />
          </div>
        ))}
      </div>
    </div>
  );
}
