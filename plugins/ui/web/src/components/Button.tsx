import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Link } from "react-router";
import { useWork } from "./work";

interface Look {
  icon?: LucideIcon;
  kind?: "primary" | "danger" | "quiet";
}

export function Spinner(): ReactNode {
  return <LoaderCircle className="spinner" />;
}

type Props = Look & ComponentProps<"button"> & { busy?: boolean };

/** It is busy by itself during an `act` that its click began. It is not disabled then, which would lose the focus. */
export function Button({ icon: Icon, kind, busy: held, onClick, children, ...rest }: Props): ReactNode {
  const [working, unlessBusy] = useWork();
  const busy = held || working || undefined;
  return (
    <button
      type="button"
      className="button"
      data-kind={kind}
      title={rest["aria-label"]}
      aria-busy={busy}
      aria-disabled={busy}
      onClick={(event) => held || unlessBusy(() => onClick?.(event))}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function ButtonLink({ icon: Icon, kind, children, ...rest }: Look & ComponentProps<typeof Link>): ReactNode {
  return (
    <Link className="button" data-kind={kind} title={rest["aria-label"]} {...rest}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}
