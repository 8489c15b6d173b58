import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { api, bodyOf, client } from "@/api/client";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { openDialog } from "@/components/dialogs";
import { EditDialog, type Edit } from "@/components/EditDialog";
import { Facts } from "@/components/Facts";
import { Input } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { Time } from "@/components/Time";
import { TimeInput } from "@/components/TimeInput";
import { act } from "@/components/Toasts";
import { fromLocalInput } from "@/lib/time";

const EFFECT = "During maintenance, fires are skipped and no work is handed out. What runs already may finish.";

function save({ seen }: Edit<Api["Maintenance"]>, values: Values): Promise<unknown> {
  const start = fromLocalInput(values.text("window_start"));
  const end = fromLocalInput(values.text("window_end"));
  const when =
    start || end ? { window_start: start ?? new Date().toISOString(), window_end: end } : { manual_active: true };
  return client.PUT("/v1/maintenance", {
    body: { ...when, note: values.text("note") || null, if_match: seen.version },
  });
}

function begin(setting: Api["Maintenance"]): void {
  const reload = () => bodyOf(client.GET("/v1/maintenance"));
  openDialog(
    <EditDialog
      of={setting}
      reload={reload}
      title="Stop all jobs for maintenance?"
      submit="Set maintenance"
      danger
      onSubmit={save}
    >
      <p>{EFFECT}</p>
      <Input name="note" label="Note" placeholder="database upgrade" hint="Everyone who opens the dashboard sees it." />
      <div className="fields">
        <TimeInput name="window_start" label="From" hint="Empty means now." />
        <TimeInput name="window_end" label="Until" hint="Empty means until you end it." />
      </div>
    </EditDialog>,
  );
}

function end({ version }: Api["Maintenance"]): void {
  act(() => client.PUT("/v1/maintenance", { body: { manual_active: false, if_match: version } }), "Maintenance is off");
}

export function Maintenance(): ReactNode {
  const query = api.useQuery("get", "/v1/maintenance");
  const { data, dataUpdatedAt } = query;
  const planned = Date.parse(data?.window_start ?? "") > dataUpdatedAt;
  if (!data?.active && !planned) {
    return (
      <Card
        title="Maintenance"
        actions={
          <Button icon={Wrench} onClick={() => data && begin(data)}>
            Set…
          </Button>
        }
      >
        <Loaded query={query}>{() => <p className="muted">{EFFECT}</p>}</Loaded>
      </Card>
    );
  }
  return (
    <Card
      title="Maintenance"
      actions={<Button onClick={() => data && end(data)}>{data?.active ? "End maintenance" : "Call it off"}</Button>}
    >
      <Facts
        facts={[
          ["State", <Badge tone="warn">{data?.active ? "On" : "Planned"}</Badge>],
          ["From", <Time value={data?.active_since ?? data?.window_start} />],
          ["Until", data?.window_end && <Time value={data.window_end} />],
          ["Note", data?.note],
          ["Set by", data?.updated_by],
        ]}
      />
    </Card>
  );
}
