import { lazy, Suspense, type ReactNode } from "react";
import type { BarChartProps } from "./BarChart";

// The chart library is the largest download, so a page shows before it has arrived.
const BarChart = lazy(() => import("./BarChart"));

export function Chart(props: BarChartProps): ReactNode {
  return (
    <>
      <div className="chart" data-pickable={props.onPick && true}>
        <Suspense>
          <BarChart {...props} />
        </Suspense>
      </div>
      <ul className="legend">
        {props.series.map(({ name, tone }) => (
          <li key={name} data-tone={tone}>
            {name}
          </li>
        ))}
      </ul>
    </>
  );
}
