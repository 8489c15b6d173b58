import type { ReactNode } from "react";
import { Link } from "react-router";
import { clock, formatTime, zoneOffset } from "@/lib/time";
import { useFilters } from "@/lib/url";
import { place, zoomed, type View } from "./view";

/** On the whole hours and days of the zone that is shown. */
function ticksOf({ from, to, zoom: { tick } }: View): number[] {
  const first = Math.ceil((from + zoneOffset(from)) / tick) * tick;
  return Array.from({ length: Math.ceil((to - from) / tick) + 1 }, (_, index) => first + index * tick)
    .map((local) => local - zoneOffset(local - zoneOffset(from)))
    .filter((time) => time >= from && time < to - tick / 3);
}

/** The times along the top, whose lines run down behind the rows. */
export function Axis({ view }: { view: View }): ReactNode {
  const filters = useFilters();
  return (
    <nav className="timeline-axis" aria-label="Zoom in on a time">
      {ticksOf(view).map((time) => (
        <div key={time} style={{ left: place(view, time).left }}>
          <Link to={filters.with(zoomed(view, 1, time))} tabIndex={-1} title="Zoom in here">
            {formatTime(time, formatTime(time, "minute") === "00:00" ? "day" : view.zoom.style)}
          </Link>
        </div>
      ))}
      <Now view={view} />
    </nav>
  );
}

function Now({ view }: { view: View }): ReactNode {
  const now = clock.use();
  return now > view.from && now < view.to && <span className="timeline-now" style={{ left: place(view, now).left }} />;
}
