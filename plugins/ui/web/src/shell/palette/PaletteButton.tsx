import { Search } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { session } from "@/api/session";
import { Button } from "@/components/Button";
import { closeDialog, dialog, openDialog } from "@/components/dialogs";
import { warn } from "@/components/Toasts";

const load = () => import("./Palette");
let shown: ReactNode;

/** What is typed while the palette loads becomes its first text. */
function open(): void {
  let early = "";
  let entered = false;
  const keep = (event: KeyboardEvent) => {
    if (/^(.|Backspace|Enter)$/u.test(event.key) && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      event.stopPropagation();
      entered = event.key === "Enter";
      early = event.key === "Backspace" ? early.slice(0, -1) : early + event.key.replace("Enter", "");
    }
  };
  addEventListener("keydown", keep, true);
  load()
    .then(
      ({ default: Palette }) =>
        dialog.get() === null && flushSync(() => openDialog((shown = <Palette text={early} entered={entered} />))),
    )
    .catch(() => warn("The search could not be loaded. Reload the page once the server is back."))
    .finally(() => removeEventListener("keydown", keep, true));
}

/** It leaves another dialog alone, which may hold what somebody has typed. */
function toggle(): void {
  if (dialog.get() === null && session.get().state === "in") {
    open();
  } else if (dialog.get() === shown) {
    closeDialog();
  }
}

function onKey(event: KeyboardEvent): void {
  if ((event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && /^k$/i.test(event.key)) {
    event.preventDefault();
    toggle();
  }
}

export function PaletteButton(): ReactNode {
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <Button
      className="button palette-button"
      icon={Search}
      aria-label="Find anything"
      aria-keyshortcuts="Control+K Meta+K"
      onClick={toggle}
    >
      <span>Find anything</span>
      <kbd aria-hidden>{navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K"}</kbd>
    </Button>
  );
}
