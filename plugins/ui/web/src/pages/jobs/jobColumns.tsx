import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Tags } from "@/components/Badge";
import { Button } from "@/components/Button";
import { type Column } from "@/components/Table";
import { Time } from "@/components/Time";
import { jobPath } from "@/lib/url";
import { MuteMark } from "../alerts/JobMutes";
import { JobMenu, openRunDialog } from "./JobActions";
import { FileMark, JobBadge } from "./JobBadges";
import { ResultStrip } from "./ResultStrip";

export const JOB_COLUMNS: Column<Api["JobRow"]>[] = [
  {
    title: "Job",
    layout: "fill",
    cell: ({ job }) => (
      <>
        <div>
          <Link className="name" to={jobPath(job.job_key)}>
            {job.job_key}
          </Link>
        </div>
        <div className="muted">
          <small>{[job.owner && `Team ${job.owner}`, job.description].filter(Boolean).join(" · ")}</small>
        </div>
      </>
    ),
  },
  { title: "State", cell: (row) => <JobBadge row={row} /> },
  { title: "Schedule", layout: "fill", minor: true, cell: ({ job }) => <ScheduleWords job={job} /> },
  {
    title: "Next fire",
    minor: true,
    cell: ({ job, timezone }) => <Time value={job.next_fire_at} zone={timezone} style="relative" />,
  },
  { title: "Recent results", minor: true, cell: ({ recent }) => <ResultStrip results={recent} /> },
  {
    title: "Tags",
    minor: true,
    cell: ({ job }) => (
      <span className="tags">
        <MuteMark jobKey={job.job_key} />
        <FileMark of={job} />
        <Tags tags={job.tags.length > 2 ? [...job.tags.slice(0, 1), `+${job.tags.length - 1}`] : job.tags} />
      </span>
    ),
  },
  { title: "Actions", layout: "fit", cell: ({ job }) => <RowActions job={job} /> },
];

function ScheduleWords({ job }: { job: Api["Job"] }): ReactNode {
  const words = job.schedules.map(({ description }) => description).join("; ");
  return words ? (
    <div className="two-lines" title={words}>
      {words}
    </div>
  ) : (
    <span className="muted">only when triggered</span>
  );
}

function RowActions({ job }: { job: Api["Job"] }): ReactNode {
  const can = useCan(job.job_key);
  return (
    <div className="tags">
      {can("jobs:trigger") && !job.external_grace && (
        <Button icon={Play} kind="quiet" aria-label={`Run ${job.job_key}`} onClick={() => openRunDialog(job)} />
      )}
      <JobMenu job={job} />
    </div>
  );
}
