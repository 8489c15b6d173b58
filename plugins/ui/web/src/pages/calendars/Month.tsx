import { keepPreviousData } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { ButtonLink } from "@/components/Button";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { clock, zoneOffset } from "@/lib/time";
import { useFilters } from "@/lib/url";
import "./month.css";

// Dates have no zone, so they are read and written as UTC throughout.
const named = (date: Date, options: Intl.DateTimeFormatOptions) =>
  date.toLocaleDateString(undefined, { ...options, timeZone: "UTC" });

const WEEKDAYS = [1, 2, 3, 4, 5, 6, 7].map((day) => named(new Date(Date.UTC(2024, 0, day)), { weekday: "short" }));

/** A reason starts with the holiday's name, if it has one. The rule itself would fill every weekend's cells. */
const HOLIDAY = /^(.+), by '/;

export function Month({ calendar }: { calendar: Api["Calendar"] }): ReactNode {
  const filters = useFilters();
  const now = clock.get();
  const today = new Date(now + zoneOffset(now, calendar.timezone ?? "UTC")).toISOString().slice(0, 10);
  const month = filters.get("month")?.match(/^[12]\d{3}-(0[1-9]|1[0-2])$/)?.[0] ?? today.slice(0, 7);
  const first = new Date(`${month}-01`);
  const step = (months: number) =>
    filters.with({
      month: new Date(Date.UTC(first.getUTCFullYear(), first.getUTCMonth() + months)).toISOString().slice(0, 7),
    });
  const query = api.useQuery(
    "get",
    "/v1/calendars/{id}/days",
    { params: { path: { id: calendar.calendar_id }, query: { month } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Card
      title={`${calendar.name} in ${named(first, { month: "long", year: "numeric" })}`}
      actions={
        <>
          <ButtonLink to={step(-1)} icon={ChevronLeft} aria-label="Previous month" />
          <ButtonLink to={filters.with({ month: undefined })}>Today</ButtonLink>
          <ButtonLink to={step(1)} icon={ChevronRight} aria-label="Next month" />
        </>
      }
    >
      <Loaded query={query}>
        {(days) => (
          <ol className="month">
            {WEEKDAYS.map((weekday) => (
              <li key={weekday} aria-hidden>
                {weekday}
              </li>
            ))}
            {days.map(({ date, closed_by }) => (
              <li
                key={date}
                data-tone={closed_by ? "plain" : "good"}
                title={closed_by ?? "Open"}
                aria-current={date === today && "date"}
                style={{ gridColumn: new Date(date).getUTCDay() || 7 }}
              >
                <strong>{Number(date.slice(8))}</strong>
                <small aria-hidden>{closed_by?.match(HOLIDAY)?.[1]}</small>
                <span className="unseen">{closed_by ?? "Open"}</span>
              </li>
            ))}
          </ol>
        )}
      </Loaded>
      <ul className="legend">
        <li data-tone="good">Open</li>
        <li data-tone="plain">Closed: fires are skipped or moved</li>
      </ul>
    </Card>
  );
}
