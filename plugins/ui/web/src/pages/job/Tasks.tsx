import { ListTodo, Plus, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api, client } from "@/api/client";
import { ApiError } from "@/api/errors";
import { LIVE } from "@/api/live";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { confirm } from "@/components/Dialog";
import { SearchFilter } from "@/components/Filters";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card } from "@/components/Page";
import { HistoryPager, PAGE_SIZE } from "@/components/Pager";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { useFilters } from "@/lib/url";
import { StateBadge } from "../executions/ExecutionParts";
import { openChangeDialog, openTaskDialog } from "./TaskDialogs";

type Task = Pick<
  Api["Task"],
  "job_key" | "id" | "execution_id" | "state" | "attempt" | "run_at" | "metadata" | "error"
>;

export function Tasks({ row: { job } }: { row: Api["JobRow"] }): ReactNode {
  const can = useCan(job.job_key);
  const id = useFilters().get("task");
  return (
    <>
      <div className="row spread">
        <SearchFilter name="task" label="Find a task by its id" />
        {can("jobs:trigger") && !job.external_grace && !job.routing.each && (
          <Button icon={Plus} onClick={() => openTaskDialog(job.job_key)}>
            New task
          </Button>
        )}
      </div>
      {id && !/^\.{1,2}$/.test(id) ? <Found jobKey={job.job_key} id={id} /> : <Newest jobKey={job.job_key} />}
    </>
  );
}

function Found({ jobKey, id }: { jobKey: string; id: string }): ReactNode {
  const query = api.useQuery(
    "get",
    "/v1/jobs/{job_key}/tasks/{id}",
    { params: { path: { job_key: jobKey, id } } },
    LIVE,
  );
  const error: unknown = query.error;
  return error instanceof ApiError && error.error === "task_not_found" ? (
    <Empty icon={SearchX} title={`There is no task ${id}`} />
  ) : (
    <Card title="Its newest attempt" flush>
      <Loaded query={query}>{(task) => <TaskTable jobKey={jobKey} tasks={[task]} />}</Loaded>
    </Card>
  );
}

function Newest({ jobKey }: { jobKey: string }): ReactNode {
  const until_id = useFilters().get("until_id");
  const query = api.useQuery(
    "get",
    "/v1/executions",
    { params: { query: { job_key: jobKey, state: ["queued", "claimed"], until_id, limit: PAGE_SIZE } } },
    LIVE,
  );
  return (
    <Card title="Waiting or running, newest first" flush>
      <Loaded query={query}>
        {(runs) => {
          const tasks = runs.flatMap((run) =>
            run.task_id ? [{ ...run, id: run.task_id, execution_id: run.id, run_at: run.fire_at }] : [],
          );
          const isPart = until_id !== undefined || runs.length === PAGE_SIZE;
          return (
            <>
              {tasks.length === 0 && isPart ? (
                <Empty icon={ListTodo} title="No run on this page is a task" />
              ) : (
                <TaskTable jobKey={jobKey} tasks={tasks} />
              )}
              <HistoryPager ids={runs.map(({ id }) => id)} />
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

function cancel({ job_key, id }: Task): void {
  confirm({
    title: `Cancel the task ${id}?`,
    consequence: "It does not run. If it is running, its runner is told to stop.",
    verb: "Cancel task",
    action: () => client.DELETE("/v1/jobs/{job_key}/tasks/{id}", { params: { path: { job_key, id } } }),
  });
}

function TaskTable({ jobKey, tasks }: { jobKey: string; tasks: Task[] }): ReactNode {
  const can = useCan(jobKey);
  return (
    <Table
      label="Tasks"
      rows={tasks}
      rowKey={({ execution_id }) => execution_id}
      columns={[
        {
          title: "Id",
          layout: "fill",
          cell: ({ id, execution_id }) => <Link to={`/executions/${execution_id}`}>{id}</Link>,
        },
        { title: "State", cell: ({ state }) => <StateBadge state={state} /> },
        { title: "Due", cell: ({ run_at }) => <Time value={run_at} /> },
        { title: "Attempt", minor: true, layout: "end", cell: ({ attempt }) => attempt },
        { title: "Payload", minor: true, layout: "fill", cell: ({ metadata }) => metadata.payload },
        tasks.some(({ error }) => error) && { title: "Error", minor: true, layout: "fill", cell: ({ error }) => error },
        {
          title: "Actions",
          layout: "fit",
          cell: (task) => (
            <span className="row">
              {can("jobs:trigger") && task.state === "queued" && (
                <Button onClick={() => openChangeDialog(task)}>Change</Button>
              )}
              {can("executions:cancel") && (task.state === "queued" || task.state === "claimed") && (
                <Button onClick={() => cancel(task)}>Cancel</Button>
              )}
            </span>
          ),
        },
      ]}
      empty={
        <Empty icon={ListTodo} title="No task waits">
          <p>A task is one run of this job under an id of your own, by which it can be found, moved and cancelled.</p>
        </Empty>
      }
    />
  );
}
