import { bodyOf, client } from "@/api/client";
import type { Api } from "@/api/types";
import { confirm } from "@/components/Dialog";
import { toast } from "@/components/Toasts";
import { plural } from "@/lib/text";

interface Choice {
  selection: Api["LetterSelection"];
  count: number;
  onDone: () => unknown;
}

async function replay(selection: Api["LetterSelection"], onDone: () => unknown): Promise<void> {
  const { replayed, refused, remaining } = await bodyOf(
    client.POST("/v1/dead-letters/bulk-replay", { body: selection }),
  );
  const stale = refused.filter(({ error }) => error === "stale_replay").map(({ dead_letter_id }) => dead_letter_id);
  const [first] = refused;
  toast(
    `Replayed ${plural(replayed.length, "dead letter")}.` +
      (first ? ` ${refused.length} refused: ${first.message}.` : "") +
      (remaining > 0 ? ` ${remaining} are left for another round.` : ""),
  );
  if (stale.length === 0) {
    return void onDone();
  }
  confirm({
    title: `Replay ${plural(stale.length, "old dead letter")} all the same?`,
    consequence: "The job sets a limit on how late a replay may be, and that has passed.",
    verb: "Replay anyway",
    action: () => replay({ ids: stale, force: true }, onDone),
  });
}

export function askToReplay({ selection, count, onDone }: Choice): void {
  confirm({
    title: `Replay ${plural(count, "dead letter")}?`,
    consequence: "A replay is one more attempt, with the same parameters and planned time.",
    verb: "Replay",
    harmless: true,
    action: () => replay(selection, onDone),
  });
}

export function askToDelete({ selection, count, onDone }: Choice): void {
  confirm({
    title: `Delete ${plural(count, "dead letter")}?`,
    consequence: "What is deleted can no longer be replayed. The executions and their logs stay.",
    verb: "Delete",
    action: () => client.POST("/v1/dead-letters/bulk-delete", { body: selection }).then(onDone),
  });
}
