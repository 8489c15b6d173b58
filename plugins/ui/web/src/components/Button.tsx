import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Link } from "react-router";

interface Look {
  icon?: LucideIcon;
  kind?: "primary" | "danger" | "quiet";
}

export function Button({ icon: Icon, kind, children, ...rest }: Look & ComponentProps<"button">): ReactNode {
  return (
    <button type="button" className="button" data-kind={kind} title={rest["aria-label"]} {...rest}>
      {Icon && <Icon />}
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
