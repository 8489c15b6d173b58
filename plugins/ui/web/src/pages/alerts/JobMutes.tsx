import { BellOff } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import { matches, useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Notice } from "@/components/Notice";
import { Time } from "@/components/Time";

type JobMute = Api["AlertMute"] & { begun: boolean };

/** The mutes that cover a job, now or later. */
function useMutes(jobKey: string): JobMute[] {
  const enabled = useCan(jobKey)("alerts:read");
  // Each row of a list asks, and one answer serves them all.
  const { data = [], dataUpdatedAt } = api.useQuery("get", "/v1/alerts/mutes", {}, { enabled, staleTime: 5000 });
  return data
    .filter(({ job_key }) => job_key?.split(",").some((glob) => matches(glob.trim(), jobKey)) ?? true)
    .map((mute) => ({ ...mute, begun: mute.from <= mute.created_at || Date.parse(mute.from) <= dataUpdatedAt }));
}

export function MuteMark({ jobKey }: { jobKey: string }): ReactNode {
  return (
    useMutes(jobKey).some(({ begun }) => begun) && (
      <span className="tag" title="A mute holds back alerts of this job.">
        <BellOff /> Muted
      </span>
    )
  );
}

export function JobMutes({ jobKey }: { jobKey: string }): ReactNode {
  return useMutes(jobKey).map(({ id, rule_name, begun, from, until, created_by, note }) => (
    <Notice key={id} tone="plain">
      {created_by} has muted its alerts {rule_name && `by the rule ${rule_name} `}
      {!begun && (
        <>
          from <Time value={from} />{" "}
        </>
      )}
      until <Time value={until} />
      {note && ` (${note})`}. <Link to="/alerts/rules">See the mutes</Link>
    </Notice>
  ));
}
