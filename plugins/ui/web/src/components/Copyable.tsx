import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { toast } from "./Toasts";

export function copy(text: string): void {
  void navigator.clipboard.writeText(text).then(() => toast("Copied"));
}

/** A click selects the whole text, which is all that plain HTTP allows: it has no clipboard API. */
export function Copyable({ text }: { text: string }): ReactNode {
  return (
    <div className="copyable">
      <code>{text}</code>
      {isSecureContext && <Button icon={Copy} kind="quiet" aria-label="Copy" onClick={() => copy(text)} />}
    </div>
  );
}
