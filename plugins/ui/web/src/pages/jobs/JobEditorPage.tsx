import { Lock } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useNavigate, useParams } from "react-router";
import { api, client } from "@/api/client";
import { messageOf } from "@/api/errors";
import { useCan, useRights } from "@/api/rights";
import type { Api } from "@/api/types";
import { ButtonLink } from "@/components/Button";
import { Input } from "@/components/Fields";
import { Form, type Values } from "@/components/Form";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card, Page } from "@/components/Page";
import { toast } from "@/components/Toasts";
import { jobPath } from "@/lib/url";
import { editedSettings, useSettings, type Setting } from "./jobSettings";
import { checkedSchedule, ScheduleFields } from "./ScheduleFields";
import { SettingField } from "./SettingField";

/** The others are under "More settings". */
const IN_FRONT = ["tags", "description", "command", "timeout", "max_retries", "routing.require"];

export default function JobEditorPage(): ReactNode {
  const { key } = useParams();
  const can = useCan(key);
  const settings = useSettings();
  return (
    <Page title={key ? `Edit ${key}` : "New job"} parent={{ to: "/jobs", label: "Jobs" }}>
      <div className="narrow">
        {!can("jobs:write") ? (
          <Empty icon={Lock} title="Your role cannot change jobs" />
        ) : (
          <Loaded query={settings}>
            {(all) => (key ? <Existing jobKey={key} settings={all} /> : <JobForm settings={all} />)}
          </Loaded>
        )}
      </div>
    </Page>
  );
}

function Existing({ jobKey, settings }: { jobKey: string; settings: Setting[] }): ReactNode {
  const query = api.useQuery("get", "/v1/jobs/{job_key}", { params: { path: { job_key: jobKey } } }, { gcTime: 0 });
  return (
    <Loaded query={query}>
      {(job) =>
        job.managed_by === "dsl" ? (
          <Empty icon={Lock} title="The Croniqfile defines this job">
            <p>To change it, edit the file and reload.</p>
          </Empty>
        ) : job.managed_by === "code" ? (
          <Empty icon={Lock} title={`The code of ${job.application ?? "an application"} defines this job`}>
            <p>To change it, edit the code and deploy it.</p>
          </Empty>
        ) : (
          <JobForm existing={job} settings={settings} />
        )
      }
    </Loaded>
  );
}

async function create(job_key: string, settings: Setting[], values: Values): Promise<void> {
  const schedule = values.text("cron_expression") ? await checkedSchedule(values) : undefined;
  await client.POST("/v1/jobs", {
    headers: { "If-None-Match": "*" },
    body: { job_key, ...editedSettings(settings, values, undefined) },
  });
  if (schedule) {
    // The job exists by now, so its page is the place to try again.
    await client
      .POST("/v1/schedules", { body: { job_key, ...schedule } })
      .catch((error: unknown) => toast(`The job was created without its schedule. ${messageOf(error)}`));
  }
}

function JobForm({ existing, settings }: { existing?: Api["Job"]; settings: Setting[] }): ReactNode {
  const setsCommands = useRights(existing?.job_key).some((right) => right.sets_commands);
  const navigate = useNavigate();
  // As it was when the form opened: edits are measured against that.
  const [job] = useState(existing);
  const [key, setKey] = useState(job?.job_key ?? "");
  const [runs, setRuns] = useState(job?.command?.kind);
  const guarded = Boolean(job?.command) && !setsCommands;
  const field = (setting: Setting) => (
    <SettingField
      key={setting.name}
      setting={setting}
      job={job}
      runs={runs}
      onCommand={(text) => setRuns(text ? "shell" : undefined)}
      disabled={guarded && /^(metadata$|routing\.|assigned_runner_id$)/.test(setting.name)}
    />
  );
  const fields = (...names: string[]) =>
    names.flatMap((name) => settings.filter((each) => each.name === name)).map(field);

  async function save(values: Values) {
    await (job
      ? client.PUT("/v1/jobs/{job_key}", {
          params: { path: { job_key: key } },
          body: editedSettings(settings, values, job),
        })
      : create(key, settings, values));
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
          {fields("tags")}
        </div>
        {fields("description")}
        {setsCommands && (!job?.command || job.command.kind === "shell") && fields("command")}
      </Card>
      {!job && (
        <Card title="When">
          <ScheduleFields jobKey={key} />
        </Card>
      )}
      <Card title="How">
        <div className="fields">{fields("timeout", "max_retries", "routing.require")}</div>
        <details>
          <summary>More settings</summary>
          <div className="fields">
            {settings.filter(({ name, file_only }) => !file_only && !IN_FRONT.includes(name)).map(field)}
          </div>
        </details>
      </Card>
    </Form>
  );
}
