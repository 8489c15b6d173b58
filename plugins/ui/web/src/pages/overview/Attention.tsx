import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import { LIVE } from "@/api/live";
import { useCan } from "@/api/session";
import { Badge } from "@/components/Badge";
import { Loaded } from "@/components/Loaded";
import { Notice } from "@/components/Notice";
import { Card } from "@/components/Page";
import { formatCount, plural } from "@/lib/text";
import { jobPath } from "@/lib/url";
import { JobBadge } from "../jobs/JobBadges";
import { ResultStrip } from "../jobs/ResultStrip";
import "./attention.css";

const MOST = 6;

interface Props {
  failedReload: string | null;
  unreadable: number;
}

export function Attention({ failedReload, unreadable }: Props): ReactNode {
  const can = useCan();
  const troubled = api.useQuery(
    "get",
    "/v1/dashboard/jobs",
    { params: { query: { show: "attention", limit: MOST } } },
    LIVE,
  );
  const deadLetters = api.useQuery("get", "/v1/dead-letters/count", {}, LIVE).data?.count ?? 0;
  return (
    <Loaded query={troubled}>
      {({ total, jobs }) =>
        total === 0 && deadLetters === 0 && unreadable === 0 && !failedReload ? (
          <Notice tone="good">
            <strong>Nothing needs attention.</strong> No job is failing, overdue or without a runner.
          </Notice>
        ) : (
          <Card
            title="Needs attention"
            actions={total > MOST && <Link to="/jobs?show=attention">All {formatCount(total)} jobs</Link>}
            flush
          >
            <ul className="attention">
              {failedReload && (
                <li>
                  <Badge tone="bad">Bad reload</Badge>
                  {can("admin") ? (
                    <Link className="name" to="/admin">
                      Croniqfile
                    </Link>
                  ) : (
                    <strong>Croniqfile</strong>
                  )}
                  <p>{failedReload}</p>
                </li>
              )}
              {unreadable > 0 && (
                <li>
                  <Badge tone="bad">Unreadable</Badge>
                  {can("admin") ? (
                    <Link className="name" to="/admin">
                      {plural(unreadable, "stored record")}
                    </Link>
                  ) : (
                    <strong>{plural(unreadable, "stored record")}</strong>
                  )}
                  <p>Set aside, so that all else carries on</p>
                </li>
              )}
              {jobs.map((row) => (
                <li key={row.job.job_key}>
                  <JobBadge row={row} />
                  <Link className="name" to={jobPath(row.job.job_key)}>
                    {row.job.job_key}
                  </Link>
                  <p>{row.trouble?.detail}</p>
                  <ResultStrip results={row.recent} />
                </li>
              ))}
              {deadLetters > 0 && (
                <li>
                  <Badge tone="warn">Dead letters</Badge>
                  <Link className="name" to="/dead-letters">
                    {plural(deadLetters, "dead letter")}
                  </Link>
                  <p>Out of attempts: replay or delete them</p>
                </li>
              )}
            </ul>
          </Card>
        )
      }
    </Loaded>
  );
}
