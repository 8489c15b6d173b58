import type { ReactNode } from "react";
import { client } from "@/api/client";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Button, ButtonLink } from "@/components/Button";
import { act } from "@/components/Toasts";
import { jobPath, pathWith } from "@/lib/url";
import { openRunDialog } from "../jobs/JobActions";
import { Advice } from "./Advice";

/** Advice that ends in whole command lines gets a button for each. */
export function NextStep({ text, job }: { text: string; job: Api["Job"] }): ReactNode {
  const [, lead, commands] = /^(.*?:) (croniq .*)$/.exec(text) ?? [];
  if (lead && commands) {
    return (
      <span className="row">
        <span>{lead}</span>
        {commands.split("; ").map((line) => (
          <Command key={line} line={line} job={job} />
        ))}
      </span>
    );
  }
  return <Advice text={text} job={job} />;
}

/** Somebody who lacks the right is told so, since the command would be refused too. */
function Command({ line, job }: { line: string; job: Api["Job"] }): ReactNode {
  const can = useCan();
  const [, verb, subject = "", ...options] = line.split(" ");
  const option = (name: string) => (options.includes(name) ? options[options.indexOf(name) + 1] : undefined);
  const needing = (scope: Api["Scope"], button: ReactNode) =>
    can(scope, subject) ? button : <span className="muted">ask somebody whose role allows it.</span>;
  const resume = () =>
    act(
      () => client.POST("/v1/jobs/{job_key}/activate", { params: { path: { job_key: subject } } }),
      `Resumed ${subject}`,
    );

  if (verb === "logs") {
    return <ButtonLink to={`/executions/${subject}`}>Open the log</ButtonLink>;
  }
  if (verb === "explain") {
    return <ButtonLink to={pathWith(jobPath(subject, "why"), { at: option("--at") })}>Ask about {subject}</ButtonLink>;
  }
  if (verb === "backfill") {
    const [from, to] = [option("--from"), option("--to")];
    const page = pathWith(jobPath(subject, "backfill"), { from, to });
    return from ? (
      needing("jobs:trigger", <ButtonLink to={page}>Backfill {subject}</ButtonLink>)
    ) : (
      <ButtonLink to={page}>Open the backfill</ButtonLink>
    );
  }
  if (verb === "resume") {
    return needing("jobs:write", <Button onClick={resume}>Resume {subject}</Button>);
  }
  if (verb === "trigger" && job.job_key === subject) {
    return needing("jobs:trigger", <Button onClick={() => openRunDialog(job)}>Run {subject}</Button>);
  }
  return <code>{line}</code>;
}
