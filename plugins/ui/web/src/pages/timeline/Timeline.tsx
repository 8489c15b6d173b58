import { ChartNoAxesGantt } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { ChoiceFilter } from "@/components/Filters";
import { Loaded } from "@/components/Loaded";
import { Empty, Notice } from "@/components/Notice";
import { createStore } from "@/lib/store";
import { plural } from "@/lib/text";
import { Axis } from "./Axis";
import { Grid } from "./Grid";
import { describeOutage } from "./marks";
import "./timeline.css";
import { useRows, useView, ZOOMS, type View } from "./view";

const LEGEND = [
  { name: "Succeeded", tone: "good", look: "run" },
  { name: "Failed", tone: "bad", look: "run" },
  { name: "Running", tone: "busy", look: "run" },
  { name: "Several runs", tone: "good", look: "many" },
  { name: "To come", tone: "busy", look: "coming" },
  { name: "Waiting", tone: "warn", look: "wait" },
  { name: "Skipped", tone: "warn", look: "skip" },
  { name: "Outage", tone: "warn", look: "outage" },
];

const ROWS = [
  ["", "By job"],
  ["runners", "By runner"],
] as const;

const OUTAGES_NAMED = 3;

/** Apart from the rows, so that a move of the pointer redraws one line. */
const pointedAt = createStore<string | null>(null);

export function TimelineChoices(): ReactNode {
  return (
    <>
      <ChoiceFilter name="rows" label="Rows" options={ROWS} />
      <ChoiceFilter name="span" label="Zoom" options={ZOOMS.map(({ name, label }) => [name, label])} />
    </>
  );
}

export function Timeline({ short }: { short?: boolean }): ReactNode {
  const { zoom, from, to, rows, search, failed } = useView();
  const view = useMemo(() => ({ zoom, from, to, rows, search, failed }), [zoom, from, to, rows, search, failed]);
  // Rows that are kept while the next load must be of the same kind.
  return <Picture key={rows} view={view} short={short} />;
}

function Picture({ view, short }: { view: View; short?: boolean }): ReactNode {
  const { query } = useRows(view, 0);
  return (
    <Loaded query={query}>
      {({ total, left_out, outages }) =>
        total === 0 && left_out === 0 ? (
          <Empty
            icon={ChartNoAxesGantt}
            title={view.search || view.failed ? "No job matches" : `There are no ${view.rows} yet`}
          />
        ) : (
          <div className="timeline" data-short={short} aria-busy={query.isPlaceholderData}>
            {left_out > 0 && (
              <Notice tone="plain">
                For {plural(left_out, "frequent job")}, the runs or the coming fires are left out. Zoom in or search to
                see them.
              </Notice>
            )}
            <div className="timeline-plot">
              <Axis view={view} />
              <Grid key={`${view.search} ${view.failed}`} view={view} total={total} onPoint={pointedAt.set} />
            </div>
            <footer>
              <Key />
              {outages.slice(-OUTAGES_NAMED).map((outage) => (
                <p key={describeOutage(outage)} data-tone="warn">
                  {describeOutage(outage)}
                </p>
              ))}
              {outages.length > OUTAGES_NAMED && (
                <p className="muted">And {plural(outages.length - OUTAGES_NAMED, "other outage")}</p>
              )}
            </footer>
          </div>
        )
      }
    </Loaded>
  );
}

function Key(): ReactNode {
  const label = pointedAt.use();
  return (
    <div className="timeline-key" aria-hidden>
      <ul className="legend">
        {LEGEND.map(({ name, tone, look }) => (
          <li key={name}>
            <span data-tone={tone} data-look={look} /> {name}
          </li>
        ))}
      </ul>
      {label && <strong>{label}</strong>}
    </div>
  );
}
