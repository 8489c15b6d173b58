import { Plus, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import { LIVE_LIST, useActivity } from "@/api/live";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { ButtonLink } from "@/components/Button";
import { ChipFilter, ChoiceFilter, SearchFilter, SelectFilter } from "@/components/Filters";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card, Page } from "@/components/Page";
import { PAGE_SIZE, Pager } from "@/components/Pager";
import { Table } from "@/components/Table";
import { formatCount } from "@/lib/text";
import { useFilters } from "@/lib/url";
import { JOB_COLUMNS } from "./jobColumns";
import { NoJobs } from "./NoJobs";
import { RetiredJobs } from "./RetiredJobs";

const VIEWS = [
  ["", "All"],
  ["attention", "Attention"],
  ["running", "Running"],
  ["upcoming", "Upcoming"],
  ["paused", "Paused"],
] as const;

export default function JobsPage(): ReactNode {
  useActivity();
  const can = useCan();
  const filters = useFilters();
  const page = Math.max(1, Math.trunc(Number(filters.get("page"))) || 1);
  const wanted = {
    search: filters.get("search"),
    tag: filters.get("tag"),
    team: filters.get("team"),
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
        <ChipFilter name="team" label="Team" />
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
                columns={JOB_COLUMNS}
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
