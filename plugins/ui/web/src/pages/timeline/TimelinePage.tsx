import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { SearchFilter } from "@/components/Filters";
import { Card, Page } from "@/components/Page";
import { formatTime } from "@/lib/time";
import { useFilters } from "@/lib/url";
import { Timeline, TimelineChoices } from "./Timeline";
import { iso, useView } from "./view";

export default function TimelinePage(): ReactNode {
  const filters = useFilters();
  const { from, to, failed } = useView();
  return (
    <Page title="Timeline" lead={`${formatTime(from, "dated")} to ${formatTime(to, "dated")}`}>
      <div className="row spread">
        <div className="row">
          <SearchFilter name="search" label="Search by job or tag" />
          <Button aria-pressed={failed} onClick={() => filters.set({ failed: failed ? "" : "1" })}>
            Jobs that failed
          </Button>
        </div>
        <div className="row">
          <TimelineChoices />
          <div className="row">
            <Button icon={ChevronLeft} aria-label="Earlier" onClick={() => filters.set({ at: iso(from) })} />
            <Button aria-pressed={!filters.get("at")} onClick={() => filters.set({ at: undefined })}>
              Now
            </Button>
            <Button icon={ChevronRight} aria-label="Later" onClick={() => filters.set({ at: iso(to) })} />
          </div>
        </div>
      </div>
      <Card flush>
        <Timeline />
      </Card>
    </Page>
  );
}
