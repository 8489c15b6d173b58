import { Link, type NavigateFunction } from "react-router";
import { bodyOf, client } from "@/api/client";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { confirm, Dialog } from "@/components/Dialog";
import { closeDialog, openDialog } from "@/components/dialogs";
import { Notice } from "@/components/Notice";
import { Time } from "@/components/Time";
import { act, toast } from "@/components/Toasts";
import { formatCount, plural } from "@/lib/text";

/** The most ids that one request takes. */
const BATCH = 1000;

const MOST_LISTED = 8;

/** An action names its letters one by one, so that it cannot reach one that the user was not asked about. */
export interface Choice {
  ids: string[];
  /** Which letters these are, as a sentence. */
  which?: string;
}

type Outcome = Pick<Api["BulkReplayed"], "replayed" | "refused">;

async function inBatches<T>(ids: string[], send: (ids: string[]) => Promise<T>): Promise<T[]> {
  // Ids are ordered by time, and replays go oldest first.
  const sorted = ids.toSorted();
  const answers: T[] = [];
  for (let start = 0; start < sorted.length; start += BATCH) {
    answers.push(await send(sorted.slice(start, start + BATCH)));
  }
  return answers;
}

export function chosen(letters: Api["DeadLetter"][]): Choice {
  const keys = [...new Set(letters.map(({ job_key }) => job_key))];
  const jobs = keys.length > MOST_LISTED ? plural(keys.length, "job") : keys.join(", ");
  return { ids: letters.map(({ id }) => id), which: `${letters.length === 1 ? "It is" : "They are"} of ${jobs}.` };
}

/** Finds the letters that there are now, and then asks about those. */
export function withAll(job_key: string | undefined, ask: (choice: Choice) => void): void {
  act(async () => {
    const { ids, remaining } = await bodyOf(client.GET("/v1/dead-letters/ids", { params: { query: { job_key } } }));
    const whose = job_key ? ` of ${job_key}` : "";
    const which =
      remaining > 0
        ? `Those are the newest${whose}. ${formatCount(remaining)} older ones stay for another round.`
        : `That is every dead letter${whose} right now. Any that arrive from now on stay.`;
    return ids.length > 0 ? ask({ ids, which }) : toast("No dead letters are left.");
  });
}

async function replay(ids: string[], navigate: NavigateFunction, earlier?: Outcome): Promise<void> {
  const answers = await inBatches(ids, (ids) =>
    bodyOf(client.POST("/v1/dead-letters/bulk-replay", { body: { ids, force: earlier !== undefined } })),
  );
  const all: Outcome[] = earlier ? [earlier, ...answers] : answers;
  const replayed = all.flatMap((answer) => answer.replayed);
  const refused = all.flatMap((answer) => answer.refused);
  const stale = refused.filter(({ error }) => error === "stale_replay");
  const [only] = replayed;
  if (stale[0]) {
    const others = refused.filter((refusal) => !stale.includes(refusal));
    const rest =
      replayed.length + others.length > 0
        ? ` Of the others, ${replayed.length} were replayed and ${others.length} refused.`
        : "";
    confirm({
      title: `Replay ${plural(stale.length, "old dead letter")} all the same?`,
      consequence: `The job sets a limit on how late a replay may be, and that has passed.${rest}`,
      verb: "Replay anyway",
      action: () =>
        replay(
          stale.map(({ dead_letter_id }) => dead_letter_id),
          navigate,
          { replayed, refused: others },
        ),
    });
  } else if (only && replayed.length === 1 && refused.length === 0) {
    toast("Replayed 1 dead letter.");
    await navigate(`/executions/${only.execution_id}`);
  } else {
    report({ replayed, refused });
  }
}

function report({ replayed, refused }: Outcome): void {
  const reasons = refused.filter(({ error }, at) => refused.findIndex((first) => first.error === error) === at);
  openDialog(
    <Dialog title={`Replayed ${plural(replayed.length, "dead letter")}`}>
      <div className="form">
        {reasons.map(({ error, message }) => (
          <Notice key={error} tone="warn">
            {formatCount(refused.filter((other) => other.error === error).length)} not replayed: {message}.
          </Notice>
        ))}
        {replayed.length > 0 && (
          <ul className="replays">
            {replayed.slice(0, MOST_LISTED).map(({ execution_id, job_key, scheduled_for }) => (
              <li key={execution_id}>
                <Link to={`/executions/${execution_id}`} onClick={closeDialog}>
                  {job_key}
                </Link>{" "}
                <span className="muted">
                  planned for <Time value={scheduled_for} />
                </span>
              </li>
            ))}
            {replayed.length > MOST_LISTED && (
              <li>
                <Link to="/executions" onClick={closeDialog}>
                  {formatCount(replayed.length - MOST_LISTED)} more, among the executions
                </Link>
              </li>
            )}
          </ul>
        )}
        <footer>
          <Button kind="primary" onClick={closeDialog}>
            Done
          </Button>
        </footer>
      </div>
    </Dialog>,
  );
}

export function askToReplay({ ids, which = "" }: Choice, navigate: NavigateFunction): void {
  confirm({
    title: `Replay ${plural(ids.length, "dead letter")}?`,
    consequence: `${which} A replay is one more attempt, with the same parameters and planned time.`,
    verb: "Replay",
    harmless: true,
    action: () => replay(ids, navigate),
  });
}

export function askToDelete({ ids, which = "" }: Choice, onDone?: () => unknown): void {
  async function remove() {
    const answers = await inBatches(ids, (ids) =>
      bodyOf(client.POST("/v1/dead-letters/bulk-delete", { body: { ids } })),
    );
    const deleted = answers.reduce((sum, answer) => sum + answer.deleted, 0);
    const gone = deleted < ids.length ? ` ${formatCount(ids.length - deleted)} had gone already.` : "";
    toast(`Deleted ${plural(deleted, "dead letter")}.${gone}`);
    await onDone?.();
  }
  confirm({
    title: `Delete ${plural(ids.length, "dead letter")}?`,
    consequence: `${which} What is deleted can no longer be replayed. The executions and their logs stay.`,
    verb: "Delete",
    action: remove,
  });
}
