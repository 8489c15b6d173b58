import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { ButtonLink } from "@/components/Button";
import { Facts, pairsOf } from "@/components/Facts";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { jobPath } from "@/lib/url";
import { PROCESS_PARTS, shownSetting, useSettings, type Setting } from "../jobs/jobSettings";
import { PingUrl } from "./PingUrl";
import { Schedules } from "./Schedules";

export function Definition({ row: { job } }: { row: Api["JobRow"] }): ReactNode {
  const can = useCan(job.job_key);
  const settings = useSettings();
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
        <Loaded query={settings}>{(all) => <Settings job={job} settings={all} />}</Loaded>
      </Card>
    </div>
  );
}

/** The others show only where they differ from their defaults. */
const ALWAYS = ["timeout", "max_retries", "overlap", "catch_up", "priority"];
/** These have their places on the page already. */
const NEVER = ["description", "runbook", "tags", "command"];

function Settings({ job, settings }: { job: Api["Job"]; settings: Setting[] }): ReactNode {
  const { command } = job;
  const facts = settings.flatMap((setting) => {
    const { name, kind, label, by_default } = setting;
    const text = shownSetting(setting, job);
    const usual = text === (by_default ?? (kind === "flag" ? "false" : ""));
    const value = kind === "pairs" ? <code className="lines">{text}</code> : text;
    return NEVER.includes(name) || (usual && !ALWAYS.includes(name)) ? [] : [[label, value] as const];
  });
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
        ...PROCESS_PARTS.map(({ part, label }) => [label, command?.[part]?.toString()] as const),
        ...facts,
      ]}
    />
  );
}
