import { Autocomplete } from "@base-ui/react/autocomplete";
import { Dialog } from "@base-ui/react/dialog";
import { Search, X } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { messageOf } from "@/api/errors";
import { useSignedIn } from "@/api/session";
import { closeDialog } from "@/components/dialogs";
import { commandsOfPage } from "./buttons";
import { matching, wordsOf, type Command } from "./command";
import { useFoundJobs, useOpenJobCommands } from "./jobs";
import { useGeneralCommands } from "./places";
import "./palette.css";

const TITLE = "Find a job, page or action";

function keyOf({ label, hint }: Command): string {
  return `${label}\n${hint}`;
}

function choose({ run }: Command): void {
  closeDialog();
  void run();
}

export default function Palette({ text, entered }: { text: string; entered: boolean }): ReactNode {
  const [typed, setTyped] = useState(text);
  // Enter was pressed on this very text, before there was anything to choose.
  const [waiting, setWaiting] = useState(entered);
  const signedIn = useSignedIn();
  const [ofPage] = useState(commandsOfPage);
  const general = useGeneralCommands();
  const ofJob = useOpenJobCommands();
  const { commands: found, searching, error } = useFoundJobs(typed);
  const others = new Set([...ofJob, ...general].map(({ label }) => label));
  const words = wordsOf(typed);
  // The open job's actions go by their label alone, or they would bury the other jobs with a part of its key.
  const own = ofJob.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
  const near = [...general, ...own, ...ofPage.filter(({ label }) => !others.has(label))];
  // What the server finds comes last, so that it never takes the place of what somebody is about to choose.
  const commands = new Map([...matching(near, words), ...found].map((one) => [keyOf(one), one]));
  const status = error ? messageOf(error) : searching ? "Searching…" : commands.size === 0 && "Nothing matches.";

  const [best] = commands.values();
  useEffect(() => {
    if (waiting && (best || !searching)) {
      setWaiting(false);
      // After a failed search, the best match may be missing.
      if (best && !error) {
        choose(best);
      }
    }
  }, [waiting, best, searching, error]);

  function type(value: string) {
    setTyped(value);
    setWaiting(false);
  }

  return (
    <Dialog.Root open={signedIn} onOpenChange={closeDialog}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog palette" aria-label={TITLE}>
          <Autocomplete.Root
            open
            inline
            mode="none"
            autoHighlight="always"
            keepHighlight
            items={[...commands.keys()]}
            value={typed}
            onValueChange={(value, { reason }) => reason !== "item-press" && type(value)}
          >
            <div className="palette-search">
              <Search />
              <Autocomplete.Input
                aria-label={TITLE}
                placeholder={TITLE}
                autoFocus
                autoCapitalize="none"
                maxLength={256}
                onKeyDown={({ key, nativeEvent }) =>
                  key === "Enter" && !nativeEvent.isComposing && !best && setWaiting(true)
                }
              />
              <Dialog.Close className="button" data-kind="quiet" aria-label="Close">
                <X />
              </Dialog.Close>
            </div>
            <Autocomplete.List className="palette-list" aria-label="Matches">
              {[...commands].map(([key, command], index) => (
                <Autocomplete.Item key={key} value={key} index={index} onClick={() => choose(command)}>
                  <command.icon /> {command.label} <span className="muted">{command.hint}</span>
                </Autocomplete.Item>
              ))}
            </Autocomplete.List>
            <Autocomplete.Status className="palette-status muted">
              {status || "Put an action before a job, as in “run invoice” or “pause backup”."}
            </Autocomplete.Status>
          </Autocomplete.Root>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
