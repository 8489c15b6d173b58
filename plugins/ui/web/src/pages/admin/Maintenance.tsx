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

function read(values: Values) {
  return {
    note: values.text("note"),
    window_start: fromLocalInput(values.text("window_start")),
    window_end: fromLocalInput(values.text("window_end")),
  };
}

type Draft = ReturnType<typeof read>;

/** One that is over leaves the fields blank. */
function draftOf(setting: Api["Maintenance"]): Draft {
  const set = setting.active || Date.parse(setting.window_start ?? "") > Date.now() ? setting : undefined;
  return {
    note: set?.note ?? "",
    window_start: set?.window_start ?? undefined,
    window_end: set?.window_end ?? undefined,
  };
}

function save({ seen }: Edit<Api["Maintenance"], Draft>, values: Values): Promise<unknown> {
  const { note, window_start: start, window_end: end } = read(values);
  const when =
    start || end ? { window_start: start ?? new Date().toISOString(), window_end: end } : { manual_active: true };
  return client.PUT("/v1/maintenance", {
    body: { ...when, note: note || null, if_match: seen.version },
  });
}

function begin(setting: Api["Maintenance"]): void {
  const reload = () => bodyOf(client.GET("/v1/maintenance"));
  openDialog(
    <EditDialog
      of={setting}
      {...{ reload, draftOf, read }}
      title="Stop all jobs for maintenance?"
      submit="Set maintenance"
      danger
      onSubmit={save}
    >
      {(draft) => (
        <>
          <p>{EFFECT}</p>
          <Input
            name="note"
            label="Note"
            defaultValue={draft.note}
            placeholder="database upgrade"
            hint="Everyone who opens the dashboard sees it."
          />
          <div className="fields">
            <TimeInput name="window_start" label="From" defaultValue={draft.window_start} hint="Empty means now." />
            <TimeInput
              name="window_end"
              label="Until"
              defaultValue={draft.window_end}
              hint="Empty means until you end it."
            />
          </div>
        </>
      )}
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
