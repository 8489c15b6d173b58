import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { ButtonLink } from "@/components/Button";
import { Facts, pairsOf } from "@/components/Facts";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { jobPath } from "@/lib/url";
import { commandDraft, isEmpty, PARTS, type Value } from "../jobs/command";
import { useSettings, valueOf, type Setting } from "../jobs/jobSettings";
import { CroniqfileText } from "./CroniqfileText";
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
      <div className="stack">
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
        <CroniqfileText jobKey={job.job_key} />
      </div>
    </div>
  );
}

/** The others show only where they differ from their defaults. */
const ALWAYS = ["timeout", "max_retries", "overlap", "catch_up", "priority"];
/** These have their places on the page already. */
const NEVER = ["description", "runbook", "tags", "command"];

function shown(value: Value | undefined, asCode: boolean): ReactNode {
  if (value === undefined || isEmpty(value)) {
    return null;
  }
  if (typeof value !== "string" && !Array.isArray(value)) {
    return pairsOf(value);
  }
  const text = [value].flat().join(asCode ? " " : ", ");
  return asCode ? <code className="lines">{text}</code> : text;
}

function Settings({ job, settings }: { job: Api["Job"]; settings: Setting[] }): ReactNode {
  const command = commandDraft(job.command);
  const parts = PARTS.map(({ name, label, main, input }) => {
    const asCode = main === true || input === "lines";
    return [label, shown(command[name], asCode)] as const;
  });
  const facts = settings
    .filter(({ name }) => !NEVER.includes(name))
    .flatMap((setting) => {
      const { name, kind, label, by_default } = setting;
      const value = valueOf(setting, job);
      const usual = value === (by_default ?? (kind === "flag" ? "false" : ""));
      return usual && !ALWAYS.includes(name) ? [] : [[label, shown(value, false)] as const];
    });
  return <Facts facts={[...parts, ...facts]} />;
}
