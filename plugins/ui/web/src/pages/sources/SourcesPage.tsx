import { FileDiff, GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { ButtonLink } from "@/components/Button";
import { Copyable } from "@/components/Copyable";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card, Page } from "@/components/Page";
import { Table, type Column } from "@/components/Table";
import { Time } from "@/components/Time";
import { formatCount } from "@/lib/text";
import { sourcePath } from "@/lib/url";
import { SERVER } from "./sourceActions";
import { Commit } from "./Versions";

const COLUMNS: Column<Api["Source"]>[] = [
  {
    title: "Source",
    layout: "fill",
    cell: ({ name }) => (
      <>
        <Link className="name" to={sourcePath(name)}>
          {name}
        </Link>{" "}
        {name === SERVER && <span className="muted">its own Croniqfile</span>}
      </>
    ),
  },
  { title: "State", cell: (source) => <State source={source} /> },
  { title: "Jobs", layout: "end", cell: ({ jobs }) => formatCount(jobs) },
  { title: "Version", layout: "end", minor: true, cell: ({ latest }) => latest?.version },
  { title: "Applied", minor: true, cell: ({ latest }) => latest && <Time value={latest.at} /> },
  { title: "By", minor: true, cell: ({ latest }) => latest?.by },
  { title: "Commit", minor: true, cell: ({ latest }) => <Commit id={latest?.commit} /> },
];

export default function SourcesPage(): ReactNode {
  const query = api.useQuery("get", "/v1/sources");
  return (
    <Page
      title="Sources"
      lead="Croniqfiles that were applied to this server, as from git. Each owns what it defines."
      actions={
        <ButtonLink to="/plan" icon={FileDiff}>
          Plan a source
        </ButtonLink>
      }
    >
      <Card flush>
        <Loaded query={query}>
          {(sources) => (
            <Table
              label="Sources"
              rows={sources}
              rowKey={({ name }) => name}
              columns={COLUMNS}
              empty={
                <Empty icon={GitBranch} title="No sources">
                  <p>Plan one here, or send a Croniqfile with its imports from your repository:</p>
                  <Copyable text="croniq apply Croniqfile --source NAME" />
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function State({ source: { problem, latest } }: { source: Api["Source"] }): ReactNode {
  if (problem) {
    return (
      <div className="wrap" data-tone="bad">
        {problem}
      </div>
    );
  }
  return latest?.cause === "delete" ? <Badge>Deleted</Badge> : <Badge tone="good">In force</Badge>;
}
