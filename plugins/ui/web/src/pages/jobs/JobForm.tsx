import { useState, type ReactNode } from "react";
import { useNavigate } from "react-router";
import { bodyOf, client } from "@/api/client";
import { ApiError, invalid } from "@/api/errors";
import { useRights } from "@/api/rights";
import { ButtonLink } from "@/components/Button";
import { isStale, renamedTo } from "@/api/changes";
import { Conflict } from "@/components/Conflict";
import { Input } from "@/components/Fields";
import { Form } from "@/components/Form";
import { Card } from "@/components/Page";
import { useUnsaved } from "@/components/useUnsaved";
import type { Change } from "@/lib/merge";
import { jobPath } from "@/lib/url";
import { runsOf } from "./command";
import { CommandFields, WhyNoCommand } from "./CommandFields";
import { draftOf, editsOf, mergeDrafts, sentSchedules, type Draft, type Saved } from "./draft";
import type { Setting } from "./jobSettings";
import { ScheduleList, withBlank } from "./ScheduleList";
import { SettingField } from "./SettingField";
import "./editor.css";

const WHAT = ["tags", "description", "metadata"];
const HOW = ["timeout", "max_retries", "routing.require"];

const ROUTING = /^routing\.|^assigned_runner_id$/;

/** The other settings go under the first title that fits, so one that is declared later has its place too. */
const SECTIONS = [
  { title: "Retries", names: /^retry\./ },
  { title: "Dead letters", names: /^dead_letter/ },
  { title: "Runners", names: ROUTING },
  { title: "General", names: /./ },
];

/** The job comes first: should a schedule change in between, the job's version is stale and a save is refused. */
export async function readSaved(job_key: string): Promise<Saved> {
  const job = await bodyOf(client.GET("/v1/jobs/{job_key}", { params: { path: { job_key } } }));
  const schedules = await bodyOf(client.GET("/v1/schedules", { params: { query: { job_key } } }));
  return { job, schedules };
}

interface Props {
  opened?: Saved;
  settings: Setting[];
  onRenamed?: (key: string) => void;
}

export function JobForm({ opened, settings, onRenamed }: Props): ReactNode {
  const navigate = useNavigate();
  const [saved, setSaved] = useState(opened);
  const [key, setKey] = useState(saved?.job.job_key ?? "");
  const base = draftOf(settings, saved);
  const [draft, setDraft] = useState(() => (saved ? base : { ...base, schedules: withBlank({}) }));
  const [told, setTold] = useState<Change[]>([]);
  const edits = editsOf(settings, base, draft);
  const mayLeave = useUnsaved(Object.keys(edits).length > 0 || (!saved && key !== ""));
  const setsCommands = useRights(saved?.job.job_key).some((right) => right.sets_commands);
  const hasCommand = Boolean(saved?.job.command);
  const edit = (part: Partial<Draft>) => setDraft({ ...draft, ...part });

  async function takeOthersChanges(newKey?: string) {
    const latest = await readSaved(newKey ?? key);
    const theirs = draftOf(settings, latest);
    const over = (mine: Draft) => mergeDrafts(settings, { base, mine, theirs });
    setSaved(latest);
    setDraft((mine) => over(mine).merged);
    setTold([...(newKey ? [{ label: "Key", theirs: newKey }] : []), ...over(draft).changes]);
    if (newKey) {
      setKey(newKey);
      onRenamed?.(newKey);
    }
  }

  const isOvertaken = (error: unknown) => saved !== undefined && (isStale(error) || renamedTo(error) !== undefined);

  async function save() {
    try {
      await (saved
        ? client.PUT("/v1/jobs/{job_key}", {
            params: { path: { job_key: key } },
            body: { ...edits, if_match: saved.job.version },
          })
        : client.POST("/v1/jobs", { body: { ...edits, job_key: key, create_only: true } }));
    } catch (error) {
      if (error instanceof ApiError && error.error === "job_exists") {
        throw invalid("job_key", error.message);
      }
      if (isOvertaken(error)) {
        await takeOthersChanges(renamedTo(error));
      }
      throw error;
    }
    mayLeave();
    await navigate(jobPath(key));
  }

  // Lists and maps keep their own rows, so they start anew with each version.
  const version = saved?.job.version ?? "";
  const field = (setting: Setting) => (
    <SettingField
      key={setting.name + version}
      setting={setting}
      value={draft.settings[setting.name]}
      onChange={(value) => edit({ settings: { ...draft.settings, [setting.name]: value } })}
      runs={runsOf(draft.command)}
      disabled={hasCommand && !setsCommands && (setting.name === "metadata" || ROUTING.test(setting.name))}
    />
  );
  const fields = (...names: string[]) =>
    names.flatMap((name) => settings.filter((each) => each.name === name)).map(field);
  const others = settings.filter(
    ({ name, kind, file_only }) => !file_only && kind !== "command" && ![...WHAT, ...HOW].includes(name),
  );

  return (
    <Form
      submit={saved ? "Save" : "Create job"}
      onSubmit={save}
      explain={(error) => (isOvertaken(error) ? <Conflict changes={told} submit="Save" /> : null)}
      secondary={<ButtonLink to={saved ? jobPath(key) : "/jobs"}>Cancel</ButtonLink>}
    >
      <Card title="What">
        <div className="fields">
          {!saved && (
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
        {setsCommands ? (
          <CommandFields key={version} value={draft.command} onChange={(command) => edit({ command })} />
        ) : (
          <WhyNoCommand hasOne={hasCommand} />
        )}
        {fields("metadata")}
      </Card>
      <ScheduleList
        jobKey={key}
        value={draft.schedules}
        sent={sentSchedules(base, draft)}
        onChange={(schedules) => edit({ schedules })}
      />
      <Card title="How">
        <div className="fields">{fields(...HOW)}</div>
        <details className="more">
          <summary>More settings</summary>
          {SECTIONS.map((section) => (
            <fieldset key={section.title}>
              <legend>{section.title}</legend>
              <div className="fields settings">
                {others.filter(({ name }) => SECTIONS.find(({ names }) => names.test(name)) === section).map(field)}
              </div>
            </fieldset>
          ))}
          <p className="muted">
            Only a Croniqfile can set these:{" "}
            {settings.flatMap(({ file_only, label }) => (file_only ? [label] : [])).join(", ")}.
          </p>
        </details>
      </Card>
    </Form>
  );
}
