import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, bodyOf, client } from "@/api/client";
import { LIVE } from "@/api/live";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { confirm, FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { EditDialog } from "@/components/EditDialog";
import type { Values } from "@/components/Form";
import { Loaded } from "@/components/Loaded";
import { Menu } from "@/components/Menu";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { act } from "@/components/Toasts";
import { scheduleDraft, type ScheduleDraft } from "../jobs/scheduleDraft";
import { ScheduleFields } from "../jobs/ScheduleFields";

export function Schedules({ job }: { job: Api["Job"] }): ReactNode {
  const { job_key } = job;
  const editable = useCan(job_key)("schedules:write") && job.managed_by === "api";
  const query = api.useQuery("get", "/v1/schedules", { params: { query: { job_key } } }, LIVE);
  return (
    <Card
      title="Schedules"
      actions={
        editable && (
          <Button icon={Plus} onClick={() => openDialog(<ScheduleDialog jobKey={job_key} />)}>
            Add schedule
          </Button>
        )
      }
      flush
    >
      <Loaded query={query}>
        {(schedules) => (
          <Table
            label="Schedules"
            rows={schedules}
            rowKey={({ trigger_id }) => trigger_id}
            columns={[
              { title: "When", layout: "fill", cell: (schedule) => <Words schedule={schedule} /> },
              {
                title: "Next fire",
                cell: ({ next_fire_at, timezone }) => <Time value={next_fire_at} zone={timezone ?? "UTC"} />,
              },
              editable && { title: "Actions", layout: "fit", cell: (schedule) => <Actions schedule={schedule} /> },
            ]}
            empty={<p className="card-body muted">It has no schedule, so it runs only when triggered.</p>}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Words({ schedule }: { schedule: Api["Schedule"] }): ReactNode {
  return (
    <div className="wrap">
      <div data-tone={schedule.config_error ? "bad" : undefined}>{schedule.description}</div>
      {schedule.cron_expression !== "disabled" && <code className="muted">{schedule.cron_expression}</code>}
      {schedule.warnings.map((warning) => (
        <div key={warning} data-tone="warn">
          {warning}
        </div>
      ))}
    </div>
  );
}

type Draft = Omit<ScheduleDraft, "enabled">;

function read({ text }: Values): Draft {
  return {
    cron_expression: text("cron_expression"),
    timezone: text("timezone"),
    calendar: text("calendar"),
    window: text("window"),
  };
}

function draftOf(schedule?: Api["Schedule"]): Draft {
  const { cron_expression, timezone, calendar, window } = scheduleDraft(schedule);
  return { cron_expression, timezone, calendar, window };
}

function DraftFields({ jobKey, first }: { jobKey: string; first: Draft }): ReactNode {
  const [draft, setDraft] = useState({ ...first, enabled: true });
  return <ScheduleFields jobKey={jobKey} value={draft} onChange={setDraft} />;
}

function ScheduleDialog({ jobKey, schedule }: { jobKey: string; schedule?: Api["Schedule"] }): ReactNode {
  if (!schedule) {
    const add = (values: Values) => client.POST("/v1/schedules", { body: { job_key: jobKey, ...read(values) } });
    return (
      <FormDialog title="Add schedule" submit="Save" onSubmit={add}>
        <DraftFields jobKey={jobKey} first={draftOf()} />
      </FormDialog>
    );
  }
  const params = { path: { id: schedule.trigger_id } };
  return (
    <EditDialog<Api["Schedule"], Draft>
      title="Edit schedule"
      submit="Save"
      of={schedule}
      reload={() => bodyOf(client.GET("/v1/schedules/{id}", { params }))}
      {...{ draftOf, read }}
      onSubmit={({ seen, changes }) =>
        client.PUT("/v1/schedules/{id}", { params, body: { ...changes, if_match: seen.version } })
      }
    >
      {(draft) => <DraftFields jobKey={jobKey} first={draft} />}
    </EditDialog>
  );
}

function Actions({ schedule }: { schedule: Api["Schedule"] }): ReactNode {
  const params = { path: { id: schedule.trigger_id } };
  const toggle = () => act(() => client.PUT("/v1/schedules/{id}", { params, body: { enabled: !schedule.enabled } }));
  const remove = () =>
    confirm({
      title: "Delete this schedule?",
      consequence: `${schedule.job_key} will no longer fire on “${schedule.cron_expression}”.`,
      verb: "Delete schedule",
      action: () => client.DELETE("/v1/schedules/{id}", { params }),
    });
  return (
    <Menu
      label={`More for ${schedule.cron_expression}`}
      items={[
        { label: "Edit", onClick: () => openDialog(<ScheduleDialog jobKey={schedule.job_key} schedule={schedule} />) },
        { label: schedule.enabled ? "Switch off" : "Switch on", onClick: toggle },
        { label: "Delete", danger: true, onClick: remove },
      ]}
    />
  );
}
