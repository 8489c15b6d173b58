import { Pause, Play, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { renamedTo } from "@/api/changes";
import { api } from "@/api/client";
import { LIVE, useActivity } from "@/api/live";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Tags } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Loaded } from "@/components/Loaded";
import { Empty, Notice } from "@/components/Notice";
import { Page, Tabs } from "@/components/Page";
import { Prose, Time } from "@/components/Time";
import { humanize } from "@/lib/text";
import { jobPath, pathWith } from "@/lib/url";
import { NotFound } from "@/shell/NotFound";
import { JobMutes } from "../alerts/JobMutes";
import { JobMenu, openRunDialog, setPaused } from "../jobs/JobActions";
import { FileMark, JobBadge, toneOf } from "../jobs/JobBadges";
import { JobNotes } from "../notes/NoteLists";
import { Acknowledgement } from "./Acknowledgement";
import { Advice } from "./Advice";
import { Backfills } from "./Backfills";
import { Chain } from "./Chain";
import { Definition } from "./Definition";
import { History } from "./History";
import { Revisions } from "./Revisions";
import { Tasks } from "./Tasks";
import { Why } from "./Why";

export const TABS = [
  { path: "", label: "History", View: History },
  { path: "why", label: "Why did it not run?", View: Why },
  { path: "definition", label: "Definition", View: Definition },
  { path: "revisions", label: "Revisions", View: Revisions },
  { path: "tasks", label: "Tasks", View: Tasks },
  { path: "backfill", label: "Backfill", View: Backfills },
  { path: "chain", label: "Chain", View: Chain },
  { path: "notes", label: "Notes", View: JobNotes },
];

export default function JobPage(): ReactNode {
  useActivity();
  const { key = "", tab = "" } = useParams();
  const query = api.useQuery("get", "/v1/dashboard/jobs", { params: { query: { job_key: key } } }, LIVE);
  return (
    <Loaded query={query}>
      {({ jobs: [row] }) => (row ? <Job row={row} tab={tab} /> : <NoJob jobKey={key} tab={tab} />)}
    </Loaded>
  );
}

function NoJob({ jobKey: job_key, tab }: { jobKey: string; tab: string }): ReactNode {
  const { error } = api.useQuery("get", "/v1/jobs/{job_key}", { params: { path: { job_key } } });
  const newKey = renamedTo(error);
  return (
    <Empty icon={SearchX} title={`There is no job ${job_key}`}>
      {newKey ? (
        <p>
          It was renamed to <Link to={jobPath(newKey, tab)}>{newKey}</Link>.
        </p>
      ) : (
        <p>
          If it was deleted, <Link to={pathWith("/executions", { job_key })}>its executions</Link> are still there.
        </p>
      )}
    </Empty>
  );
}

function Job({ row, tab }: { row: Api["JobRow"]; tab: string }): ReactNode {
  const { job, trouble } = row;
  const View = TABS.find(({ path }) => path === tab)?.View ?? NotFound;
  return (
    <Page
      title={job.job_key}
      parent={{ to: "/jobs", label: "Jobs" }}
      badges={
        <>
          <JobBadge row={row} /> <FileMark of={job} /> {job.owner && <Link to="/teams">Team {job.owner}</Link>}{" "}
          <Tags tags={job.tags} />
        </>
      }
      lead={[job.description, ...job.schedules.map(({ description }) => description)].filter(Boolean).join(" · ")}
      actions={<Actions job={job} />}
    >
      {trouble && (
        <Notice tone={toneOf(trouble)}>
          <div className="row spread">
            <p>
              <strong>{humanize(trouble.kind)}:</strong> <Prose text={trouble.detail} zone={row.timezone} />
              {trouble.since && (
                <>
                  {" "}
                  (since <Time value={trouble.since} style="relative" />)
                </>
              )}
              <br />
              <Advice text={trouble.remedy} job={job} />
            </p>
            <Acknowledgement job={job} />
          </div>
        </Notice>
      )}
      {job.pause && (
        <Notice tone="plain">
          Paused by {job.pause.by} <Time value={job.pause.since} style="relative" />
          {job.pause.until && (
            <>
              , until <Time value={job.pause.until} zone={row.timezone} />
            </>
          )}
          {job.pause.reason && ` (${job.pause.reason})`}. Its fires are skipped.
        </Notice>
      )}
      <JobMutes jobKey={job.job_key} />
      <Tabs label="Job" tabs={TABS.map(({ path, label }) => ({ to: jobPath(job.job_key, path), label }))} />
      <View key={job.job_key} row={row} />
    </Page>
  );
}

function Actions({ job }: { job: Api["Job"] }): ReactNode {
  const can = useCan(job.job_key);
  const navigate = useNavigate();
  return (
    <>
      {job.runbook && (
        <a href={job.runbook} target="_blank" rel="noreferrer">
          Runbook
        </a>
      )}
      {can("jobs:write") && (
        <Button icon={job.is_active ? Pause : undefined} onClick={() => setPaused(job, job.is_active)}>
          {job.is_active ? "Pause" : "Resume"}
        </Button>
      )}
      {can("jobs:trigger") && !job.external_grace && (
        <Button icon={Play} kind="primary" onClick={() => openRunDialog(job)}>
          Run
        </Button>
      )}
      {job.managed_by === "api" && <JobMenu job={job} onDeleted={() => navigate("/jobs")} />}
    </>
  );
}
