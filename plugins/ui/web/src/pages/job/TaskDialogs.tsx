import { bodyOf, client } from "@/api/client";
import { invalid } from "@/api/errors";
import type { Api } from "@/api/types";
import { FormDialog } from "@/components/Dialog";
import { openDialog } from "@/components/dialogs";
import { EditDialog, openFresh, type Edit } from "@/components/EditDialog";
import { Input, TextArea } from "@/components/Fields";
import type { Values } from "@/components/Form";
import { TimeInput } from "@/components/TimeInput";
import { toast } from "@/components/Toasts";
import { fromLocalInput } from "@/lib/time";

/** Puts the payload into a body as it was typed, since JavaScript would round its long numbers. */
function serializerWith(payload: string): (body: unknown) => string {
  if (!payload) {
    return JSON.stringify;
  }
  let value: unknown;
  try {
    value = JSON.parse(payload);
  } catch {
    throw invalid("payload", "this is no JSON");
  }
  if (value === null) {
    throw invalid("payload", "null counts as no payload, which would keep the old one");
  }
  return (body) => JSON.stringify({ ...(body as object), payload: 0 }).replace(/0}$/, () => `${payload}}`);
}

export function openTaskDialog(job_key: string): void {
  async function put(values: Values) {
    const id = values.text("id");
    if (/^\.{0,2}$/.test(id)) {
      throw invalid("id", "this cannot be an id");
    }
    const { created } = await bodyOf(
      client.PUT("/v1/jobs/{job_key}/tasks/{id}", {
        params: { path: { job_key, id } },
        body: { run_at: fromLocalInput(values.text("run_at")) },
        bodySerializer: serializerWith(values.text("payload")),
      }),
    );
    toast(created ? `Created the task ${id}` : `Changed the task ${id}, which was already waiting`);
  }
  openDialog(
    <FormDialog title={`New task of ${job_key}`} submit="Save" onSubmit={put}>
      <Input name="id" label="Id" required hint="Such as order-42. A task that waits under this id is changed." />
      <TimeInput name="run_at" label="Start at" hint="Leave it empty to start a new task now." />
      <TextArea name="payload" label="Payload" placeholder='{"order": 42}' hint="JSON, for its handler." />
    </FormDialog>,
  );
}

export function openChangeDialog({ job_key, id }: Pick<Api["Task"], "job_key" | "id">): void {
  const params = { path: { job_key, id } };
  const reload = () => bodyOf(client.GET("/v1/jobs/{job_key}/tasks/{id}", { params }));
  const read = (values: Values) => ({ run_at: fromLocalInput(values.text("run_at")), payload: values.text("payload") });
  type Draft = ReturnType<typeof read>;
  const draftOf = (task: Api["Task"]): Draft => ({
    run_at: task.run_at ?? undefined,
    payload: task.metadata.payload ?? "",
  });
  function change({ seen, changes: { run_at, payload } }: Edit<Api["Task"], Draft>) {
    if (payload === "") {
      throw invalid("payload", "a payload can be replaced, but not taken away");
    }
    return client.PUT("/v1/jobs/{job_key}/tasks/{id}", {
      params,
      body: { run_at, move_only: true, if_match: seen.version },
      bodySerializer: serializerWith(payload ?? ""),
    });
  }
  openFresh(reload, (task) => (
    <EditDialog
      title={`Change the task ${id}`}
      submit="Save"
      of={task}
      {...{ reload, draftOf, read }}
      onSubmit={change}
    >
      {(draft) => (
        <>
          <TimeInput name="run_at" label="Start at" required defaultValue={draft.run_at} />
          <TextArea name="payload" label="Payload" defaultValue={draft.payload} hint="JSON, for its handler." />
        </>
      )}
    </EditDialog>
  ));
}
