import { useVirtualizer } from "@tanstack/react-virtual";
import { useCallback, useRef, type KeyboardEvent, type MouseEvent, type ReactNode, type SyntheticEvent } from "react";
import { useNavigate } from "react-router";
import { useFilters } from "@/lib/url";
import { linkAfter, linkAt, spotOf, type Spot } from "./keys";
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
  // The bar that is being zoomed on. The grid holds the focus for it until the new bars are there.
  const held = useRef<Spot & { span: string | undefined }>(undefined);
  const navigate = useNavigate();
  const filters = useFilters();
  const rows = useVirtualizer({
    count: total,
    getScrollElement: () => grid.current,
    estimateSize: () => (view.rows === "jobs" ? 29 : 150),
    overscan: view.rows === "jobs" ? 4 : 1,
  });

  const giveBack = useCallback((index: number, { zoom }: View) => {
    const spot = held.current;
    if (spot?.row === index && spot.span === zoom.name && grid.current && grid.current === document.activeElement) {
      linkAt(grid.current, spot)?.focus();
    }
  }, []);

  function zoom(closer: number, current: HTMLElement) {
    const spot = held.current ?? spotOf(current);
    const next = zoomed(view, closer, spot?.at ?? (view.from + view.to) / 2);
    if (next.span !== view.zoom.name) {
      if (spot) {
        held.current = { ...spot, span: next.span };
        grid.current?.focus();
      }
      filters.set(next);
    }
  }

  function follow(event: MouseEvent) {
    held.current = undefined;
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
    const { key, target, currentTarget } = event;
    const current =
      (target === currentTarget && held.current && linkAt(currentTarget, held.current)) || (target as HTMLElement);
    const closer = CLOSER[key];
    const next = linkAfter(key, currentTarget, current);
    if (closer) {
      event.preventDefault();
      zoom(closer, current);
    } else if (next) {
      event.preventDefault();
      held.current = undefined;
      next.focus();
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
            <Row view={view} index={index} settled={!rows.isScrolling} onDrawn={giveBack} />
          </div>
        ))}
      </div>
    </div>
  );
}
