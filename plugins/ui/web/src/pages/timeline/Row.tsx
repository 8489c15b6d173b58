import { memo, useEffect, type CSSProperties, type ReactNode } from "react";
import { Link, useHref } from "react-router";
import type { Api } from "@/api/types";
import { formatTime, shownZone } from "@/lib/time";
import { jobPath, pathWith } from "@/lib/url";
import { describeOutage, marksOf } from "./marks";
import { place, useRows, type View } from "./view";

interface RowProps {
  view: View;
  index: number;
  settled: boolean;
  /** Hears when the row shows this view's own bars. */
  onDrawn: (index: number, view: View) => void;
}

/** A row asks for its page only once the scrolling has stopped. */
export function Row({ view, index, settled, onDrawn }: RowProps): ReactNode {
  const { query, row } = useRows(view, index, settled);
  const drawn = Boolean(row) && !query.isPlaceholderData;
  useEffect(() => {
    if (drawn) {
      onDrawn(index, view);
    }
  }, [drawn, index, view, onDrawn]);
  return row && query.data ? (
    <Cells view={view} row={row} outages={query.data.outages} now={query.data.now} />
  ) : (
    <div role="gridcell" className="timeline-name muted">
      {query.error ? "Not loaded" : "Loading…"}
    </div>
  );
}

interface Props {
  view: View;
  row: Api["TimelineRow"];
  outages: Api["TimelineOutage"][];
  now: string;
}

const Cells = memo(function Cells({ view, row, outages, now }: Props): ReactNode {
  shownZone.use();
  // Thousands of the router's links would be slow to draw, so these are plain, and the grid follows them.
  const base = useHref("/").replace(/\/$/, "");
  const marks = marksOf(row, view, now);
  const lanes = Math.max(0, ...marks.map(({ lane }) => lane)) + 1;
  return (
    <>
      <div role="rowheader" className="timeline-name">
        <Name view={view} row={row} />
      </div>
      <div role="gridcell" className="timeline-track" style={{ "--lanes": lanes } as CSSProperties}>
        {outages
          .filter(({ runner_id }) => !runner_id || runner_id === row.key)
          .map((outage) => (
            <span
              key={outage.cause + outage.from}
              className="timeline-outage"
              title={describeOutage(outage)}
              style={place(view, Date.parse(outage.from), Date.parse(outage.to))}
            />
          ))}
        {row.drained && Date.parse(now) < view.to && (
          <span
            className="timeline-outage"
            title="Drained: it gets no work"
            style={place(view, Date.parse(now), view.to)}
          />
        )}
        {marks.map(({ start, end, lane, tone, look, label, to }, index) => (
          <a
            key={index}
            href={base + to}
            tabIndex={-1}
            aria-label={label}
            data-to={to}
            data-at={Math.max(start, view.from)}
            data-end={end}
            data-tone={tone}
            data-look={look}
            style={{ ...place(view, start, end), "--lane": lane } as CSSProperties}
          />
        ))}
        {marks.length === 0 && <span className="unseen">Nothing in this time</span>}
      </div>
    </>
  );
});

function Name({ view, row: { key, peak, capacity, drained } }: Pick<Props, "view" | "row">): ReactNode {
  const { rows, search } = view;
  return (
    <>
      <Link
        className="name"
        tabIndex={-1}
        title={key || "Coming fires whose runner cannot be told yet"}
        to={rows === "jobs" ? jobPath(key) : key ? pathWith("/executions", { runner_id: key }) : "/runners"}
      >
        {key || "Any runner"}
      </Link>
      {drained && (
        <Link tabIndex={-1} data-tone="warn" title="It gets no work until it is resumed" to="/runners">
          Drained
        </Link>
      )}
      {peak && rows === "runners" && (
        <Link
          tabIndex={-1}
          title="Zoom in on its busiest moment"
          data-tone={capacity && peak.runs >= capacity ? "warn" : "plain"}
          to={pathWith("/timeline", { rows, search, span: "1h", at: peak.at })}
        >
          {peak.runs} at once, {formatTime(peak.at, view.zoom.style)}
          {capacity && ` (takes ${capacity})`}
        </Link>
      )}
    </>
  );
}
