import { Clock, FileDiff, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useParams } from "react-router";
import { api } from "@/api/client";
import { LIVE_LIST, useActivity } from "@/api/live";
import { EVERY_JOB, useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { ButtonLink } from "@/components/Button";
import { Loaded } from "@/components/Loaded";
import { Menu } from "@/components/Menu";
import { Empty, Notice } from "@/components/Notice";
import { Card, Page, Tabs } from "@/components/Page";
import { PAGE_SIZE, Pager } from "@/components/Pager";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { pathWith, sourcePath, useFilters } from "@/lib/url";
import { NotFound } from "@/shell/NotFound";
import { Reload } from "../admin/Reload";
import { JOB_COLUMNS } from "../jobs/jobColumns";
import { deleteSource, SERVER } from "./sourceActions";
import { Versions } from "./Versions";

const PARENT = { to: "/sources", label: "Sources" };

export default function SourcePage(): ReactNode {
  const { name = "", tab = "" } = useParams();
  const query = api.useQuery("get", "/v1/sources");
  return (
    <Loaded query={query}>
      {(sources) => {
        const source = sources.find((one) => one.name === name);
        if (!source) {
          return (
            <Page title={name} parent={PARENT}>
              <Empty icon={SearchX} title="There is no such source among yours" />
            </Page>
          );
        }
        return source.latest ? <Applied source={source} latest={source.latest} tab={tab} /> : <OwnFile />;
      }}
    </Loaded>
  );
}

function OwnFile(): ReactNode {
  const isAdmin = useCan(EVERY_JOB)("admin");
  return (
    <Page title={SERVER} parent={PARENT} lead="The server's own Croniqfile. A reload applies it.">
      {isAdmin && <Reload />}
      <Jobs source={SERVER} />
    </Page>
  );
}

interface AppliedProps {
  source: Api["Source"];
  latest: Api["SourceVersion"];
  tab: string;
}

function Applied({ source: { name, problem }, latest, tab }: AppliedProps): ReactNode {
  const can = useCan();
  const deleted = latest.cause === "delete";
  return (
    <Page
      title={name}
      parent={PARENT}
      lead={
        <>
          Version {latest.version}, by {latest.by}, <Time value={latest.at} />
        </>
      }
      actions={
        <>
          <ButtonLink to={pathWith("/plan", { source: name })} icon={FileDiff}>
            Plan a change
          </ButtonLink>
          <Menu
            label={`More for ${name}`}
            items={[
              can("jobs:apply") && !deleted && { label: "Delete", danger: true, onClick: () => deleteSource(name) },
            ]}
          />
        </>
      }
    >
      {problem && <Notice tone="bad">{problem}</Notice>}
      {deleted && (
        <Notice tone="plain">
          It is deleted. A rollback in <Link to={sourcePath(name, "history")}>its history</Link> brings it back.
        </Notice>
      )}
      <Tabs
        label="Source"
        tabs={[
          { to: sourcePath(name), label: "Jobs" },
          { to: sourcePath(name, "history"), label: "History" },
        ]}
      />
      {tab === "" ? <Jobs source={name} /> : tab === "history" ? <Versions name={name} /> : <NotFound />}
    </Page>
  );
}

function Jobs({ source }: { source: string }): ReactNode {
  useActivity();
  const page = Math.max(1, Math.trunc(Number(useFilters().get("page"))) || 1);
  const query = api.useQuery(
    "get",
    "/v1/dashboard/jobs",
    { params: { query: { source, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE } } },
    LIVE_LIST,
  );
  return (
    <Card flush>
      <Loaded query={query}>
        {({ total, jobs }) => (
          <>
            <Table
              label={`Jobs of ${source}`}
              rows={jobs}
              rowKey={({ job }) => job.job_key}
              columns={JOB_COLUMNS}
              empty={total === 0 && <Empty icon={Clock} title="It defines no job" />}
            />
            <Pager page={page} total={total} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
