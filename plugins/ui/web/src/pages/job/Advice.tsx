import type { ReactNode } from "react";
import { Link } from "react-router";
import { EVERY_JOB, useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Prose } from "@/components/Time";
import { jobPath, pathWith } from "@/lib/url";

interface Props {
  text: string;
  /** The job that the advice is about, if it is about one. */
  job?: Api["Job"];
}

/** Commands that stand within a sentence, each with the words that take its place and the page that they lead to. */
const PLACES: [command: RegExp, words: string, to: (jobKey?: string) => string, forAdmins?: true][] = [
  [/with croniq logs JOB/, "in the run's log", (job_key) => pathWith("/executions", { job_key })],
  [
    /with croniq cancel/,
    "among the running executions",
    (job_key) => pathWith("/executions", { job_key, state: "claimed" }),
  ],
  [
    /with croniq backfill or croniq trigger/,
    "with a backfill or a run",
    (key) => (key ? jobPath(key, "backfill") : "/jobs?show=attention"),
  ],
  [/croniq backfill(?=\.$)/, "a backfill", (key) => (key ? jobPath(key, "backfill") : "/jobs")],
  [/the URL of croniq ping-url \S+/, "its ping URL", (key) => (key ? jobPath(key, "definition") : "/jobs")],
  [/with croniq delete-job/, "among the retired jobs", () => "/jobs"],
  [/with croniq dead-letters/, "among the dead letters", () => "/dead-letters"],
  [/with croniq runners resume/, "on the page of the runners", () => "/runners"],
  [/with croniq alerts test CHANNEL/, "with its test button", () => "/alerts/rules"],
  [/with croniq maintenance off/, "on the admin's page", () => "/admin", true],
  [/End the maintenance/, "End the maintenance", () => "/admin", true],
  [/Run croniq validate/, "Preview a reload", () => "/admin", true],
];

/** The server words its advice for the command line. Here, what the dashboard can do itself is a link. */
export function Advice({ text, job }: Props): ReactNode {
  const admin = useCan(EVERY_JOB)("admin");
  for (const [command, words, to, forAdmins] of PLACES) {
    const [before = "", after] = text.split(command);
    if (after !== undefined && (admin || !forAdmins)) {
      return (
        <>
          <Advice text={before} job={job} />
          <Link to={to(job?.job_key)}>{words}</Link>
          <Advice text={after} job={job} />
        </>
      );
    }
  }
  return <Prose text={text} />;
}
