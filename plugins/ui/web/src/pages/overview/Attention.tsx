import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import { LIVE } from "@/api/live";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { Loaded } from "@/components/Loaded";
import { Notice } from "@/components/Notice";
import { Card } from "@/components/Page";
import { Prose, Time } from "@/components/Time";
import { formatCount, humanize } from "@/lib/text";
import { jobPath } from "@/lib/url";
import { Advice } from "../job/Advice";
import "./attention.css";

const TONES = { critical: "bad", warning: "warn", info: "plain" } as const;

/** Where the cases of a finding that names no job are dealt with. */
const PAGES: Record<string, string> = {
  dead_letters: "/dead-letters",
  dead_runners: "/runners",
  alert_channels: "/alerts",
};

/** @param quiet for a server with no jobs, where it is no news that none is in trouble */
export function Attention({ quiet }: { quiet: boolean }): ReactNode {
  const query = api.useQuery("get", "/v1/attention", { params: { query: { limit: 5 } } }, LIVE);
  return (
    <Loaded query={query}>
      {(findings) => {
        const calm = findings.every(({ severity }) => severity === "info");
        return (
          <>
            {calm && !quiet && (
              <Notice tone="good">
                <strong>Nothing needs attention.</strong> No job is failing, dropping fires or without a runner.
              </Notice>
            )}
            {findings.length > 0 && (
              <Card title={calm ? "Worth knowing" : "Needs attention"} flush>
                {findings.map((finding) => (
                  <Finding key={finding.id} {...finding} />
                ))}
              </Card>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Finding({ id, severity, title, remedy, count, cases }: Api["Finding"]): ReactNode {
  const page = PAGES[id];
  const more = `and ${formatCount(count - cases.length)} more`;
  return (
    <div className="finding">
      <strong>{title}</strong>
      <ul>
        {cases.map(({ job_key, detail, since, execution_id }, place) => {
          const target = execution_id ? `/executions/${execution_id}` : page;
          return (
            <li key={place}>
              <Badge tone={TONES[severity]}>{humanize(id)}</Badge>{" "}
              {job_key && (
                <Link className="name" to={jobPath(job_key)}>
                  {job_key}
                </Link>
              )}{" "}
              {since && (
                <span className="muted">
                  began <Time value={since} style="relative" />:{" "}
                </span>
              )}
              {target ? (
                <Link to={target}>
                  <Prose text={detail} />
                </Link>
              ) : (
                <Prose text={detail} />
              )}
            </li>
          );
        })}
        {count > cases.length && (
          <li>{cases[0]?.job_key && severity !== "info" ? <Link to="/jobs?show=attention">{more}</Link> : more}</li>
        )}
      </ul>
      <p className="muted">
        <Advice text={remedy} />
      </p>
    </div>
  );
}
