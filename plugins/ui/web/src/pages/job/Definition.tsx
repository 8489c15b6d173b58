import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { useCan } from "@/api/session";
import type { Api } from "@/api/types";
import { ButtonLink } from "@/components/Button";
import { Facts, pairsOf } from "@/components/Facts";
import { Card } from "@/components/Page";
import { jobPath } from "@/lib/url";
import { PingUrl } from "./PingUrl";
import { Schedules } from "./Schedules";

export function Definition({ row: { job } }: { row: Api["JobRow"] }): ReactNode {
  const can = useCan();
  const editable = job.managed_by === "api" && can("jobs:write");
  return (
    <div className="halves">
      <div className="stack">
        {job.external_grace && can("jobs:trigger") && <PingUrl jobKey={job.job_key} />}
        <Schedules job={job} />
        <Card title="State">
          {pairsOf(job.state) ?? (
            <p className="muted">None. A run can leave values here, such as a cursor, for the next run to read.</p>
          )}
        </Card>
      </div>
      <Card
        title="Settings"
        actions={
          editable && (
            <ButtonLink to={jobPath(job.job_key, "edit")} icon={Pencil}>
              Edit
            </ButtonLink>
          )
        }
      >
        <Settings job={job} />
      </Card>
    </div>
  );
}

function backoff({ strategy, base, step, cap, delay }: Api["Retry"]): string {
  return {
    exponential: `doubling from ${base} to ${cap}`,
    linear: `from ${base} to ${cap} in steps of ${step}`,
    fixed: delay,
  }[strategy];
}

function Settings({ job }: { job: Api["Job"] }): ReactNode {
  const { command, routing } = job;
  return (
    <Facts
      facts={[
        [
          "Command",
          command && (
            <code className="lines">
              {command.command ?? command.argv?.join(" ") ?? [command.method, command.url].join(" ").trim()}
            </code>
          ),
        ],
        ["Directory", command?.workdir],
        ["User", command?.user],
        ["Environment", pairsOf(command?.env)],
        ["Parameters", pairsOf(job.metadata)],
        ["Runner", job.assigned_runner_id],
        ["Runs on", routing.each && "every runner that matches"],
        ["Grace", job.external_grace],
        ["Requires", routing.require.join(", ")],
        ["Prefers", routing.prefer.join(", ")],
        ["Excludes", routing.exclude.join(", ")],
        ["Timeout", job.timeout === "0s" ? "none" : job.timeout],
        ["Attempts", job.max_retries],
        ["Wait to retry", job.max_retries > 1 && backoff(job.retry)],
        ["Overlap", job.overlap],
        ["Most at once", job.max_concurrent],
        ["Group", job.concurrency_group],
        ["Priority", job.priority],
        ["Catch-up", job.catch_up],
        ["Queue", `up to ${job.max_queue_depth}${job.queue_ttl ? `, for ${job.queue_ttl} at most` : ""}`],
        ["Mode", job.execution_mode],
        [
          "Dead letters",
          job.dead_letter_enabled
            ? job.dead_letter_retention === "0s"
              ? "kept"
              : `kept for ${job.dead_letter_retention}`
            : "off",
        ],
        ["Operator hint", job.dead_letter_operator_hint],
        ["History", job.keep_last !== null && `the last ${job.keep_last}`],
      ]}
    />
  );
}
