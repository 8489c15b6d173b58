import { Pause, Play, Server, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api, client } from "@/api/client";
import { LIVE, useActivity } from "@/api/live";
import { useCan, useManagesRunner } from "@/api/rights";
import type { Api } from "@/api/types";
import { Badge, Tags } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Copyable } from "@/components/Copyable";
import { confirm } from "@/components/Dialog";
import { Loaded } from "@/components/Loaded";
import { Empty, Notice } from "@/components/Notice";
import { Card, Page } from "@/components/Page";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { act } from "@/components/Toasts";
import { ROOT_URL } from "@/lib/root";
import { humanize } from "@/lib/text";
import { pathWith } from "@/lib/url";

const TONES = { online: "good", stale: "warn", stopped: "plain", dead: "bad" } as const;

function remove({ runner_id }: Api["Runner"]): void {
  confirm({
    title: `Remove ${runner_id}?`,
    consequence: "Attempts that it holds fail as lost, and its id is free again. If it still runs, it comes back.",
    verb: "Remove runner",
    action: () => client.DELETE("/v1/runners/{id}", { params: { path: { id: runner_id } } }),
  });
}

function DrainButton({ runner: { runner_id, drained } }: { runner: Api["Runner"] }): ReactNode {
  const init = { params: { path: { id: runner_id } } };
  const toggle = () =>
    drained
      ? act(() => client.POST("/v1/runners/{id}/resume", init), `${runner_id} takes work again`)
      : act(() => client.POST("/v1/runners/{id}/drain", init), `${runner_id} takes no more work; what it runs goes on`);
  const verb = drained ? "Resume" : "Drain";
  return (
    <Button icon={drained ? Play : Pause} onClick={toggle}>
      {verb} <span className="unseen">{runner_id}</span>
    </Button>
  );
}

function Status({ runner: { status, drained, inflight } }: { runner: Api["Runner"] }): ReactNode {
  return (
    <span className="row">
      <Badge tone={TONES[status]}>{humanize(status)}</Badge>
      {drained && (inflight > 0 ? <Badge tone="busy">Draining</Badge> : <Badge tone="warn">Drained</Badge>)}
    </span>
  );
}

export default function RunnersPage(): ReactNode {
  useActivity();
  const can = useCan();
  const manages = useManagesRunner();
  const query = api.useQuery("get", "/v1/runners", {}, LIVE);
  return (
    <Page title="Runners">
      {query.data?.some(({ drained }) => drained) && (
        <Notice tone="plain">
          A drained runner gets no work until it is resumed, even after a restart. It is safe to stop once it is no
          longer draining. Work that only it may take waits.
        </Notice>
      )}
      <Card flush>
        <Loaded query={query}>
          {(runners) => (
            <Table
              label="Runners"
              rows={runners}
              rowKey={({ runner_id }) => runner_id}
              columns={[
                {
                  title: "Runner",
                  layout: "fill",
                  cell: ({ runner_id }) => (
                    <Link className="name" to={pathWith("/executions", { runner_id })}>
                      {runner_id}
                    </Link>
                  ),
                },
                { title: "Status", cell: (runner) => <Status runner={runner} /> },
                { title: "Busy", minor: true, cell: (runner) => <Load runner={runner} /> },
                { title: "Capabilities", minor: true, cell: ({ capabilities }) => <Tags tags={capabilities} /> },
                { title: "Tags", minor: true, cell: ({ tags }) => <Tags tags={tags} /> },
                {
                  title: "Last poll",
                  minor: true,
                  layout: "end",
                  cell: ({ last_poll_at }) => <Time value={last_poll_at} style="relative" />,
                },
                can("runners:write") && {
                  title: "Actions",
                  layout: "fit",
                  cell: (runner) =>
                    manages(runner.runner_id) && (
                      <span className="tags">
                        <DrainButton runner={runner} />
                        <Button
                          icon={Trash2}
                          kind="quiet"
                          aria-label={`Remove ${runner.runner_id}`}
                          onClick={() => remove(runner)}
                        />
                      </span>
                    ),
                },
              ]}
              empty={
                <Empty icon={Server} title="No runner has connected">
                  <p>
                    Runners do the work. Give one an API key with the work scopes, and start it where the commands
                    should run:
                  </p>
                  <Copyable text={`CRONIQ_SERVER_URL=${ROOT_URL} CRONIQ_API_KEY=… croniq runner`} />
                  {can("admin") && <Link to="/admin/clients">Make a key</Link>}
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function Load({ runner: { runner_id, inflight, max_inflight } }: { runner: Api["Runner"] }): ReactNode {
  const load = `${inflight} of ${max_inflight}`;
  return (
    <span className="row">
      <progress aria-hidden value={inflight} max={Math.max(1, max_inflight)} />
      {inflight > 0 ? <Link to={pathWith("/executions", { runner_id, state: "claimed" })}>{load}</Link> : load}
    </span>
  );
}
