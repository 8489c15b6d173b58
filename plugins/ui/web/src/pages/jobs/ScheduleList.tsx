import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { Check } from "@/components/Fields";
import { Card } from "@/components/Page";
import type { Draft } from "./draft";
import { scheduleDraft } from "./scheduleDraft";
import { ScheduleFields } from "./ScheduleFields";

type Schedules = Draft["schedules"];

let added = 0;

/** With one more, which is blank. */
export function withBlank(schedules: Schedules): Schedules {
  return { ...schedules, [`new-${++added}`]: scheduleDraft() };
}

interface Props {
  jobKey: string;
  value: Schedules;
  /** The ids in the order in which they are sent, which is how the server names a faulty one. */
  sent: string[];
  onChange: (schedules: Schedules) => void;
}

export function ScheduleList({ jobKey, value, sent, onChange }: Props): ReactNode {
  const all = Object.entries(value);
  return (
    <Card
      title="When"
      actions={
        <Button icon={Plus} onClick={() => onChange(withBlank(value))}>
          Add schedule
        </Button>
      }
    >
      {all.length === 0 && <p className="muted">It has no schedule, so it runs only when triggered.</p>}
      {all.map(([id, schedule], at) => (
        <fieldset key={id} className="schedule">
          <legend className="unseen">Schedule {at + 1}</legend>
          <ScheduleFields
            jobKey={jobKey}
            prefix={`schedules[${sent.includes(id) ? sent.indexOf(id) : id}].`}
            value={schedule}
            onChange={(typed) => onChange({ ...value, [id]: typed })}
          />
          <div className="row spread">
            <Check
              label="Switched on"
              checked={schedule.enabled}
              onChange={({ target }) => onChange({ ...value, [id]: { ...schedule, enabled: target.checked } })}
            />
            <Button onClick={() => onChange(Object.fromEntries(all.filter(([other]) => other !== id)))}>
              Remove schedule
            </Button>
          </div>
        </fieldset>
      ))}
    </Card>
  );
}
