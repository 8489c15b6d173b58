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

/** It goes as text, since JavaScript would round its long numbers. */
function metadataWith(payload: string): Record<string, string> | undefined {
  if (!payload) {
    return undefined;
  }
  try {
    JSON.parse(payload);
  } catch {
    throw invalid("payload", "this is no JSON");
  }
  return { payload };
}

export function openTaskDialog(job_key: string): void {
  async function put(values: Values) {
    const id = values.text("id");
    if (/^\.{0,2}$/.test(id)) {
      throw invalid("id", "this cannot be an id");
    }
    const body = {
      run_at: fromLocalInput(values.text("run_at")),
      metadata: metadataWith(values.text("payload")),
    };
    const { created } = await bodyOf(
      client.PUT("/v1/jobs/{job_key}/tasks/{id}", { params: { path: { job_key, id } }, body }),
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

export function openMoveDialog({ job_key, id }: Pick<Api["Task"], "job_key" | "id">): void {
  const params = { path: { job_key, id } };
  const reload = () => bodyOf(client.GET("/v1/jobs/{job_key}/tasks/{id}", { params }));
  const read = (values: Values) => ({ run_at: fromLocalInput(values.text("run_at")) });
  const move = ({ seen, changes }: Edit<Api["Task"]>) =>
    client.PUT("/v1/jobs/{job_key}/tasks/{id}", {
      params,
      body: { ...changes(read), move_only: true, if_match: seen.version },
    });
  openFresh(reload, (task) => (
    <EditDialog title={`Move the task ${id}`} submit="Move" of={task} reload={reload} onSubmit={move}>
      <TimeInput name="run_at" label="Start at" required defaultValue={task.run_at} />
    </EditDialog>
  ));
}
