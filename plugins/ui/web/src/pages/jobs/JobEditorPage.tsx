import { Lock } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useNavigate, useParams } from "react-router";
import { api, client } from "@/api/client";
import { messageOf } from "@/api/errors";
import { useCan } from "@/api/session";
import type { Api } from "@/api/types";
import { ButtonLink } from "@/components/Button";
import { Input, Select, TextArea } from "@/components/Fields";
import { Form, type Values } from "@/components/Form";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card, Page } from "@/components/Page";
import { toast } from "@/components/Toasts";
import { jobPath } from "@/lib/url";
import { editedSettings, shownSetting, type SettingName } from "./jobSettings";
import { checkedSchedule, ScheduleFields } from "./ScheduleFields";

export default function JobEditorPage(): ReactNode {
  const { key } = useParams();
  const can = useCan();
  return (
    <Page title={key ? `Edit ${key}` : "New job"} parent={{ to: "/jobs", label: "Jobs" }}>
      <div className="narrow">
        {!can("jobs:write") ? (
          <Empty icon={Lock} title="Your role cannot change jobs" />
        ) : key ? (
          <Existing jobKey={key} />
        ) : (
          <JobForm />
        )}
      </div>
    </Page>
  );
}

function Existing({ jobKey }: { jobKey: string }): ReactNode {
  const query = api.useQuery("get", "/v1/jobs/{job_key}", { params: { path: { job_key: jobKey } } }, { gcTime: 0 });
  return (
    <Loaded query={query}>
      {(job) =>
        job.managed_by === "dsl" ? (
          <Empty icon={Lock} title="The Croniqfile defines this job">
            <p>To change it, edit the file and reload.</p>
          </Empty>
        ) : (
          <JobForm existing={job} />
        )
      }
    </Loaded>
  );
}

async function create(job_key: string, values: Values): Promise<void> {
  const schedule = values.text("cron_expression") ? await checkedSchedule(values) : undefined;
  await client.POST("/v1/jobs", { body: { job_key, ...editedSettings(values, undefined) } });
  if (schedule) {
    // The job exists by now, so its page is the place to try again.
    await client
      .POST("/v1/schedules", { body: { job_key, ...schedule } })
      .catch((error: unknown) => toast(`The job was created without its schedule. ${messageOf(error)}`));
  }
}

function JobForm({ existing }: { existing?: Api["Job"] }): ReactNode {
  const can = useCan();
  const navigate = useNavigate();
  // As it was when the form opened: edits are measured against that.
  const [job] = useState(existing);
  const [key, setKey] = useState(job?.job_key ?? "");
  const setting = (name: SettingName) => ({ name, defaultValue: shownSetting(name, job) });
  const choice = (name: SettingName, options: [string, string][]) => ({
    ...setting(name),
    options: job ? options : [["", "Default"] as const, ...options],
  });
  const guarded = Boolean(job?.command) && !can("admin");

  async function save(values: Values) {
    await (job
      ? client.PUT("/v1/jobs/{job_key}", { params: { path: { job_key: key } }, body: editedSettings(values, job) })
      : create(key, values));
    await navigate(jobPath(key));
  }

  return (
    <Form
      submit={job ? "Save" : "Create job"}
      onSubmit={save}
      secondary={<ButtonLink to={job ? jobPath(key) : "/jobs"}>Cancel</ButtonLink>}
    >
      <Card title="What">
        <div className="fields">
          {!job && (
            <Input
              name="job_key"
              label="Key"
              placeholder="billing:invoice"
              hint="namespace:name"
              required
              autoFocus
              onChange={(event) => setKey(event.target.value.trim())}
            />
          )}
          <Input {...setting("tags")} label="Tags" hint="Separated by commas" />
        </div>
        <Input {...setting("description")} label="Description" />
        {can("admin") && (!job?.command || job.command.kind === "shell") && (
          <TextArea
            {...setting("command")}
            label="Command"
            rows={2}
            hint="A shell runner executes it. Leave it empty if your own runner has a handler for this key."
          />
        )}
      </Card>
      {!job && (
        <Card title="When">
          <ScheduleFields jobKey={key} />
        </Card>
      )}
      <Card title="How">
        <div className="fields">
          <Input {...setting("timeout")} label="Timeout" hint="Such as 90s, 1h30m or none" />
          <Input {...setting("max_retries")} label="Attempts" type="number" min={1} hint="The first one included" />
          <Input
            {...setting("routing.require")}
            label="Runner capabilities"
            hint="Separated by commas"
            disabled={guarded}
          />
        </div>
        <details>
          <summary>More settings</summary>
          <div className="stack">
            <div className="fields">
              <Select
                {...choice("overlap", [
                  ["allow", "Run beside it"],
                  ["queue", "Wait for it"],
                  ["skip", "Skip the fire"],
                  ["replace", "Replace it"],
                ])}
                label="If one still runs"
              />
              <Select
                {...choice("catch_up", [
                  ["all", "Run them all"],
                  ["latest", "Run the latest"],
                  ["none", "Skip them"],
                ])}
                label="Missed fires"
              />
              <Select
                {...choice("priority", [
                  ["low", "Low"],
                  ["normal", "Normal"],
                  ["high", "High"],
                ])}
                label="Priority"
              />
              <Input {...setting("max_concurrent")} label="Most at once" type="number" min={1} placeholder="No limit" />
            </div>
            <TextArea
              {...setting("metadata")}
              label="Parameters"
              hint="One name=value on each line. Every run gets them."
              disabled={guarded}
            />
            <Input
              {...setting("dead_letter_operator_hint")}
              label="Operator hint"
              hint="Shown beside this job's dead letters"
            />
            <Input
              {...setting("external_grace")}
              label="Grace for a ping"
              placeholder="10m"
              hint="Only for a job that runs elsewhere. It gets a ping URL, and fails if no ping comes this soon."
            />
          </div>
        </details>
      </Card>
    </Form>
  );
}
