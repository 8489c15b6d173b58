import type { ReactNode } from "react";
import { api, client } from "@/api/client";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { openDialog } from "@/components/dialogs";
import { Time } from "@/components/Time";
import { act } from "@/components/Toasts";
import { HoldDialog } from "../alerts/HoldDialog";

/** Lets whoever is dealing with a job's trouble snooze its alerts, and tells the others. */
export function Acknowledgement({ job: { job_key } }: { job: Api["Job"] }): ReactNode {
  const allowed = useCan(job_key)("alerts:ack");
  const ack = api.useQuery("get", "/v1/alerts/acks").data?.find((one) => one.job_key === job_key);
  const alerting = Boolean(api.useQuery("get", "/v1/alerts/config").data?.channels.length);
  const params = { path: { job_key } };
  const snooze = () =>
    openDialog(
      <HoldDialog
        title={`Snooze the alerts of ${job_key}`}
        verb="Snooze"
        onHold={(body) => client.POST("/v1/jobs/{job_key}/alert-ack", { params, body })}
      >
        <p>The snooze ends sooner if the job recovers.</p>
      </HoldDialog>,
    );
  if (!ack) {
    return allowed && alerting && <Button onClick={snooze}>Snooze alerts</Button>;
  }
  return (
    <div className="row">
      <span>
        {ack.created_by} snoozed its alerts until <Time value={ack.until} />
        {ack.note && `: ${ack.note}`}
      </span>
      {allowed && (
        <Button onClick={() => act(() => client.DELETE("/v1/jobs/{job_key}/alert-ack", { params }))}>End snooze</Button>
      )}
    </div>
  );
}
