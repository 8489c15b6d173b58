import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { api, client } from "@/api/client";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Badge, type Tone } from "@/components/Badge";
import { Button } from "@/components/Button";
import { confirm, FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { Select, TextArea } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { Time } from "@/components/Time";
import { toast } from "@/components/Toasts";
import "./notes.css";

type Kind = Api["Note"]["kind"];

const KINDS: Record<Kind, { label: string; tone: Tone }> = {
  note: { label: "Note", tone: "plain" },
  ack: { label: "Checked", tone: "good" },
  question: { label: "Question", tone: "warn" },
  idea: { label: "Idea", tone: "busy" },
};

export function openNoteDialog(job_key: string, execution_id?: string): void {
  async function save(values: Values) {
    const body = { job_key, execution_id, kind: values.text("kind") as Kind, body: values.text("body") };
    await client.POST("/v1/notes", { body });
    toast("Added the note");
  }
  openDialog(
    <FormDialog title={`A note on ${execution_id ? "this run of " : ""}${job_key}`} submit="Add note" onSubmit={save}>
      <TextArea name="body" label="Text" rows={5} spellCheck hint="Everyone who may see the job's runs can read it." />
      <Select
        name="kind"
        label="Kind"
        options={Object.entries(KINDS).map(([kind, { label }]) => [kind, label])}
        hint="Checked says that you have looked at it, and needs no text."
      />
    </FormDialog>,
  );
}

/** @param children follows the time, to say what the note is on */
export function Note({ note, children }: { note: Api["Note"]; children?: ReactNode }): ReactNode {
  const { id, kind, body, author_name } = note;
  const can = useCan(note.job_key);
  const me = api.useQuery("get", "/v1/users/me", {}, { refetchInterval: false, staleTime: 60_000 }).data;
  const remove = () =>
    confirm({
      title: `Delete this note by ${author_name}?`,
      consequence: body.length > 200 ? `${body.slice(0, 200)}…` : body || "It has no text.",
      verb: "Delete note",
      action: () => client.DELETE("/v1/notes/{id}", { params: { path: { id } } }),
    });
  return (
    <li className="note">
      <div className="row">
        <strong>{author_name}</strong>
        {kind !== "note" && <Badge tone={KINDS[kind].tone}>{KINDS[kind].label}</Badge>}
        <span className="muted">
          <Time value={note.created_at} style="relative" />
        </span>
        {children}
      </div>
      {can("notes:write") && (note.author_id === me?.user_id || can("teams:admin")) && (
        <Button icon={Trash2} kind="quiet" aria-label={`Delete the note by ${author_name}`} onClick={remove} />
      )}
      {body && <p className="lines">{body}</p>}
    </li>
  );
}
