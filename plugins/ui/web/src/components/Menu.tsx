import { Menu as Base } from "@base-ui/react/menu";
import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import { Spinner } from "./Button";
import { useWork } from "./work";

export interface MenuItem {
  label: string;
  onClick: () => void;
  danger?: boolean;
}

/** Further actions. It is not drawn for someone who may take none of them. */
export function Menu({ label, items }: { label: string; items: (MenuItem | false)[] }): ReactNode {
  const [busy, unlessBusy] = useWork();
  const allowed = items.filter((item) => item !== false);
  if (allowed.length === 0) {
    return null;
  }
  return (
    <Base.Root modal={false}>
      <Base.Trigger className="button" data-kind="quiet" aria-label={label} aria-busy={busy || undefined}>
        {busy ? <Spinner /> : <Ellipsis />}
      </Base.Trigger>
      <Base.Portal>
        <Base.Positioner align="end" sideOffset={4}>
          <Base.Popup className="menu">
            {allowed.map(({ label, onClick, danger }) => (
              <Base.Item
                key={label}
                disabled={busy}
                onClick={() => unlessBusy(onClick)}
                data-tone={danger ? "bad" : undefined}
              >
                {label}
              </Base.Item>
            ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
