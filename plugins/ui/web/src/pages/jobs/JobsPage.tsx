import { Play, Plus, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import { LIVE_LIST, useActivity } from "@/api/live";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Tags } from "@/components/Badge";
import { Button, ButtonLink } from "@/components/Button";
import { ChoiceFilter, SearchFilter, SelectFilter } from "@/components/Filters";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card, Page } from "@/components/Page";
import { PAGE_SIZE, Pager } from "@/components/Pager";
import { Table, type Column } from "@/components/Table";
import { Time } from "@/components/Time";
import { formatCount } from "@/lib/text";
import { jobPath, useFilters } from "@/lib/url";
import { MuteMark } from "../alerts/JobMutes";
import { JobMenu, openRunDialog } from "./JobActions";
import { FileMark, JobBadge } from "./JobBadges";
import { NoJobs } from "./NoJobs";
import { ResultStrip } from "./ResultStrip";
import { RetiredJobs } from "./RetiredJobs";

const VIEWS = [
  ["", "All"],
  ["attention", "Attention"],
  ["running", "Running"],
  ["upcoming", "Upcoming"],
  ["paused", "Paused"],
] as const;

const COLUMNS: Column<Api["JobRow"]>[] = [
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

export default function JobsPage(): ReactNode {
  useActivity();
  const can = useCan();
  const filters = useFilters();
  const page = Math.max(1, Math.trunc(Number(filters.get("page"))) || 1);
  const wanted = {
    search: filters.get("search"),
    tag: filters.get("tag"),
    show: filters.get("show") as Api["JobChoice"] | undefined,
  };
  const tags = api.useQuery("get", "/v1/tags").data ?? [];
  const board = api.useQuery(
    "get",
    "/v1/dashboard/jobs",
    { params: { query: { ...wanted, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE } } },
    LIVE_LIST,
  );
  return (
    <Page
      title="Jobs"
      badges={board.data && <span className="muted">{formatCount(board.data.total)}</span>}
      actions={
        can("jobs:write") && (
          <ButtonLink to="/jobs/new" icon={Plus} kind="primary">
            New job
          </ButtonLink>
        )
      }
    >
      <div className="row">
        <SearchFilter name="search" label="Search jobs" />
        <SelectFilter
          name="tag"
          label="Tag"
          any="Any tag"
          options={tags.map(({ tag, count }) => [tag, `${tag} (${count})`])}
        />
        <ChoiceFilter name="show" label="Which jobs" options={VIEWS} />
      </div>
      <Card flush>
        <Loaded query={board}>
          {({ total, jobs }) => (
            <>
              <Table
                label="Jobs"
                rows={jobs}
                rowKey={({ job }) => job.job_key}
                columns={COLUMNS}
                empty={
                  total > 0 || Object.values(wanted).some(Boolean) ? (
                    <Empty icon={SearchX} title="No job matches">
                      <Link to="/jobs">Show all jobs</Link>
                    </Empty>
                  ) : (
                    <NoJobs />
                  )
                }
              />
              <Pager page={page} total={total} />
            </>
          )}
        </Loaded>
      </Card>
      <RetiredJobs />
    </Page>
  );
}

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
