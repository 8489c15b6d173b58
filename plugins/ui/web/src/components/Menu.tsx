import { Menu as Base } from "@base-ui/react/menu";
import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";

export interface MenuItem {
  label: string;
  onClick: () => void;
  danger?: boolean;
}

/** Further actions. It is not drawn for someone who may take none of them. */
export function Menu({ label, items }: { label: string; items: (MenuItem | false)[] }): ReactNode {
  const allowed = items.filter((item) => item !== false);
  if (allowed.length === 0) {
    return null;
  }
  return (
    <Base.Root modal={false}>
      <Base.Trigger className="button" data-kind="quiet" aria-label={label}>
        <Ellipsis />
      </Base.Trigger>
      <Base.Portal>
        <Base.Positioner align="end" sideOffset={4}>
          <Base.Popup className="menu">
            {allowed.map(({ label, onClick, danger }) => (
              <Base.Item key={label} onClick={onClick} data-tone={danger ? "bad" : undefined}>
                {label}
              </Base.Item>
            ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
