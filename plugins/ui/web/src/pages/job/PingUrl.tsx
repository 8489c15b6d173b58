import type { ReactNode } from "react";
import { api, client } from "@/api/client";
import { useCan } from "@/api/rights";
import { Button } from "@/components/Button";
import { Copyable } from "@/components/Copyable";
import { confirm } from "@/components/Dialog";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { ROOT_URL } from "@/lib/root";

export function PingUrl({ jobKey }: { jobKey: string }): ReactNode {
  const can = useCan(jobKey);
  const params = { path: { job_key: jobKey } };
  const query = api.useQuery("get", "/v1/jobs/{job_key}/ping-url", { params });
  const rotate = () =>
    confirm({
      title: "Replace the ping URL?",
      consequence: "The old one stops working at once, so the job counts as missing until it has the new one.",
      verb: "Replace",
      action: () => client.POST("/v1/jobs/{job_key}/ping-url/rotate", { params }),
    });
  return (
    <Card title="Ping URL" actions={can("jobs:write") && <Button onClick={rotate}>Replace…</Button>}>
      <Loaded query={query}>
        {({ path, grace }) => (
          <>
            <Copyable text={ROOT_URL + path} />
            <p className="muted">
              This job runs elsewhere, and requests this address when it has succeeded, within {grace} of its planned
              time. Add <code>/start</code>, <code>/fail</code> or <code>/$?</code> to say more. Keep it secret.
            </p>
          </>
        )}
      </Loaded>
    </Card>
  );
}
