import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useCallback, useLayoutEffect, useRef, type ReactNode } from "react";
import { Link } from "react-router";
import { formatTime } from "@/lib/time";
import { useFilters } from "@/lib/url";
import { LogText } from "./LogText";
import type { Line } from "./useLog";

const LINE_HEIGHT = 20;
const LINES_BEFORE = 5;

interface Props {
  lines: Line[];
  search: string;
  following: boolean;
  onFollow: (following: boolean) => void;
}

/** Draws only the lines in view. Scrolling up stops following, and scrolling down to the end resumes it. */
export function LogLines({ lines, search, following, onFollow }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => lines[index]?.seq ?? index, [lines]),
    estimateSize: () => LINE_HEIGHT,
    overscan: 15,
    useFlushSync: false,
  });
  const height = list.getTotalSize();

  useLayoutEffect(() => {
    if (following && scroller.current) {
      scroller.current.scrollTop = height;
      lastTop.current = scroller.current.scrollTop;
    }
  }, [following, height, lines]);

  function scrolled({ scrollTop, scrollHeight, clientHeight }: HTMLElement) {
    const atEnd = scrollHeight - scrollTop - clientHeight < LINE_HEIGHT;
    if (atEnd ? scrollTop > lastTop.current : scrollTop < lastTop.current) {
      onFollow(atEnd);
    }
    lastTop.current = scrollTop;
  }

  const items = list.getVirtualItems();
  return (
    <div
      className="log-lines"
      ref={scroller}
      role="group"
      aria-label="Output"
      tabIndex={0}
      onScroll={(event) => scrolled(event.currentTarget)}
    >
      <div style={{ height, paddingTop: items[0]?.start }}>
        {items.map(({ key, index }) => (
          <div key={key} data-index={index} ref={list.measureElement}>
            {lines[index] && <Row line={lines[index]} search={search} />}
          </div>
        ))}
      </div>
    </div>
  );
}

const Row = memo(function Row({ line, search }: { line: Line; search: string }): ReactNode {
  const around = { search: undefined, level: undefined, from_line: String(Math.max(1, line.seq - LINES_BEFORE)) };
  const filters = useFilters();
  return (
    <div className="log-line" data-level={line.level}>
      <span>
        <Link to={filters.with(around)} tabIndex={-1} title="Show the lines around it">
          {line.seq}
        </Link>
      </span>
      <time title={formatTime(line.timestamp, "full")}>{formatTime(line.timestamp, "milli")}</time>
      <b>{line.level}</b>
      <pre>
        <LogText text={line.message} search={search} />
      </pre>
    </div>
  );
});
