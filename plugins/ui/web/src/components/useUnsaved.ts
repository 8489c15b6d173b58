import { useEffect, useRef } from "react";
import { useBlocker } from "react-router";
import { holdDraft } from "@/api/session";
import { confirm } from "./Dialog";

/** Asks before the page is left with edits. Call the result once they are saved, so that it may be left. */
export function useUnsaved(edited: boolean): () => void {
  const saved = useRef(false);
  const blocker = useBlocker(
    ({ currentLocation, nextLocation }) =>
      edited && !saved.current && currentLocation.pathname !== nextLocation.pathname,
  );
  useEffect(() => {
    if (blocker.state === "blocked") {
      confirm({
        title: "Leave without saving?",
        consequence: "Your edits will be lost.",
        verb: "Discard edits",
        action: () => Promise.resolve(blocker.proceed()),
      });
    }
  }, [blocker]);
  useEffect(() => {
    const ask = (event: BeforeUnloadEvent) => edited && event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [edited]);
  useEffect(() => (edited ? holdDraft() : undefined), [edited]);
  return () => void (saved.current = true);
}
