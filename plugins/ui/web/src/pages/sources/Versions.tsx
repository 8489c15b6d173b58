import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { SelectFilter } from "@/components/Filters";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { formatCount } from "@/lib/text";
import { useFilters } from "@/lib/url";
import { Changes } from "./PlanView";
import { rollBack } from "./sourceActions";

type Version = Api["SourceVersion"];

export function Commit({ id }: { id: string | null | undefined }): ReactNode {
  return id && <code title={id}>{id.replace(/^([\da-f]{12})[\da-f]+/, "$1")}</code>;
}

function causeOf({ cause, restored }: Version): string {
  return { apply: "Applied", rollback: `Rolled back to ${restored}`, delete: "Deleted" }[cause];
}

export function Versions({ name }: { name: string }): ReactNode {
  const can = useCan();
  const filters = useFilters();
  const query = api.useQuery("get", "/v1/sources/{name}/versions", { params: { path: { name } } });
  return (
    <Loaded query={query}>
      {(versions) => {
        const latest = versions[0]?.version ?? 0;
        const to = Number(filters.get("to")) || latest;
        return (
          <div className="halves">
            <Card flush>
              <Table
                label="Versions"
                rows={versions}
                rowKey={({ version }) => String(version)}
                current={String(to)}
                columns={[
                  {
                    title: "Version",
                    layout: "fill",
                    cell: (one) => (
                      <>
                        <Link className="name" to={filters.with({ to: String(one.version), from: undefined })}>
                          Version {one.version}
                        </Link>{" "}
                        <span className="muted">{causeOf(one)}</span>
                      </>
                    ),
                  },
                  { title: "When", minor: true, cell: ({ at }) => <Time value={at} /> },
                  { title: "By", minor: true, cell: ({ by }) => by },
                  { title: "Commit", minor: true, cell: ({ commit }) => <Commit id={commit} /> },
                  { title: "Changes", layout: "end", minor: true, cell: ({ changes }) => formatCount(changes) },
                  can("jobs:apply") && {
                    title: "Actions",
                    layout: "fit",
                    cell: ({ version, cause }) =>
                      version !== latest &&
                      cause !== "delete" && (
                        <Button onClick={() => rollBack(name, version)}>
                          Roll back <span className="unseen">to version {version}</span>
                        </Button>
                      ),
                  },
                ]}
              />
            </Card>
            <Difference name={name} to={to} versions={versions} />
          </div>
        );
      }}
    </Loaded>
  );
}

function Difference({ name, to, versions }: { name: string; to: number; versions: Version[] }): ReactNode {
  const from = Number(useFilters().get("from")) || undefined;
  const query = api.useQuery(
    "get",
    "/v1/sources/{name}/diff",
    { params: { path: { name }, query: { from, to } } },
    // Versions never change.
    { staleTime: Infinity, refetchInterval: ({ state }) => state.data === undefined && 10_000 },
  );
  const others = versions.filter(({ version }) => version !== to);
  return (
    <Card
      title={`What version ${to} changes`}
      actions={
        <SelectFilter
          name="from"
          label="Compare with"
          any="From the one before"
          options={others.map(({ version }) => [String(version), `From version ${version}`])}
        />
      }
    >
      <Loaded query={query}>
        {(changes) => (changes.length > 0 ? <Changes changes={changes} /> : <p className="muted">Nothing differs.</p>)}
      </Loaded>
    </Card>
  );
}
