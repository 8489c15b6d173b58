import { keepPreviousData } from "@tanstack/react-query";
import { Bell } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { api, client } from "@/api/client";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Badge, type Tone } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Copyable } from "@/components/Copyable";
import { ChipFilter, SelectFilter } from "@/components/Filters";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card } from "@/components/Page";
import { HistoryPager, PAGE_SIZE } from "@/components/Pager";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { act } from "@/components/Toasts";
import { humanize } from "@/lib/text";
import { jobPath, useFilters } from "@/lib/url";

const TONES: Record<Api["DeliveryState"], Tone> = {
  pending: "busy",
  delivered: "good",
  failed: "bad",
  throttled: "plain",
  acknowledged: "plain",
  snoozed: "plain",
};

const PARAMETERS = ["job_key", "rule_name", "channel_name", "state", "until_id"];

function resend(id: string): void {
  act(
    () => client.POST("/v1/alerts/deliveries/{id}/resend", { params: { path: { id } } }),
    "The alert is back in its channel's queue",
  );
}

export function Deliveries(): ReactNode {
  const can = useCan();
  const filters = useFilters();
  const wanted = Object.fromEntries(PARAMETERS.map((name) => [name, filters.get(name)]));
  const config = api.useQuery("get", "/v1/alerts/config").data;
  const query = api.useQuery(
    "get",
    "/v1/alerts/deliveries",
    { params: { query: { ...wanted, limit: PAGE_SIZE } } },
    { placeholderData: keepPreviousData, refetchInterval: 3000 },
  );
  const named = (things: { name: string }[] = []) =>
    [...new Set(things.map(({ name }) => name))].map((name) => [name, name] as const);
  return (
    <>
      <div className="row">
        <SelectFilter
          name="state"
          label="State"
          any="Any state"
          options={Object.keys(TONES).map((state) => [state, humanize(state)])}
        />
        <SelectFilter name="rule_name" label="Rule" any="Any rule" options={named(config?.rules)} />
        <SelectFilter name="channel_name" label="Channel" any="Any channel" options={named(config?.channels)} />
        <ChipFilter name="job_key" label="Job" />
      </div>
      <Card flush>
        <Loaded query={query}>
          {(deliveries) => (
            <>
              <Table
                label="Deliveries"
                rows={deliveries}
                rowKey={({ delivery_id }) => delivery_id}
                columns={[
                  { title: "Alert", layout: "fill", cell: (delivery) => <Subject delivery={delivery} /> },
                  { title: "State", cell: ({ state }) => <Badge tone={TONES[state]}>{humanize(state)}</Badge> },
                  { title: "Channel", minor: true, cell: ({ channel_name }) => channel_name },
                  { title: "Rule", minor: true, cell: ({ rule_name }) => <span className="muted">{rule_name}</span> },
                  { title: "Raised", layout: "end", minor: true, cell: ({ fired_at }) => <Time value={fired_at} /> },
                  can("alerts:write") &&
                    deliveries.some(({ state }) => state === "failed") && {
                      title: "Actions",
                      layout: "fit",
                      cell: ({ state, delivery_id }) =>
                        state === "failed" && <Button onClick={() => resend(delivery_id)}>Send again</Button>,
                    },
                ]}
                empty={config?.channels.length === 0 ? <NoChannels /> : <Empty icon={Bell} title="No alert to show" />}
              />
              <HistoryPager ids={deliveries.map(({ delivery_id }) => delivery_id)} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}

function Subject({ delivery }: { delivery: Api["AlertDelivery"] }): ReactNode {
  const { title, cause, job_key, execution_id, state, error, next_attempt_at, recipients } = delivery;
  const target = execution_id ? `/executions/${execution_id}` : job_key && jobPath(job_key);
  return (
    <>
      <div>
        {target ? (
          <Link className="name" to={target}>
            {title}
          </Link>
        ) : (
          <span className="name">{title}</span>
        )}
      </div>
      <div className="muted" title={cause}>
        <small>{cause}</small>
      </div>
      {recipients.map(({ address, status, error }) => (
        <div key={address} className="wrap" data-tone={TONES[status]}>
          <small>{[address, status, error].filter(Boolean).join(": ")}</small>
        </div>
      ))}
      {error && state !== "delivered" && (
        <div className="wrap" data-tone="bad">
          <small>
            {recipients.length > 0 ? "Not delivered to everyone" : `Not delivered: ${error}`}.{" "}
            {next_attempt_at && (
              <>
                Next try <Time value={next_attempt_at} style="relative" />.
              </>
            )}
          </small>
        </div>
      )}
    </>
  );
}

function NoChannels(): ReactNode {
  return (
    <Empty icon={Bell} title="Nobody is told when a job fails">
      <p>
        Add a channel to the Croniqfile and reload. It gets one alert when a job starts failing, and one when it
        recovers.
      </p>
      <Copyable text="alerts { channel ops { webhook {env.SLACK_URL}; format slack } }" />
    </Empty>
  );
}
