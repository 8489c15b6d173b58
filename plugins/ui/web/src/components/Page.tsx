import type { ReactNode } from "react";
import { Link, NavLink } from "react-router";

interface PageProps {
  title: string;
  parent?: { to: string; label: string };
  badges?: ReactNode;
  lead?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, parent, badges, lead, actions, children }: PageProps): ReactNode {
  return (
    <>
      <title>{`${title} · Croniq`}</title>
      <header className="page-head">
        <div>
          <div className="row">
            {parent && (
              <Link className="crumb" to={parent.to}>
                {parent.label}
              </Link>
            )}
            <h1>{title}</h1>
            {badges}
          </div>
          {lead && <p className="muted">{lead}</p>}
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </>
  );
}

interface CardProps {
  title?: ReactNode;
  actions?: ReactNode;
  /** For a table or list that reaches the card's edges. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, actions, flush, children }: CardProps): ReactNode {
  return (
    <section className="card">
      {title && (
        <header>
          <h2>{title}</h2>
          <div className="row">{actions}</div>
        </header>
      )}
      {flush ? children : <div className="card-body">{children}</div>}
    </section>
  );
}

export function Tabs({ label, tabs }: { label: string; tabs: { to: string; label: string }[] }): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(({ to, label }) => (
        <NavLink key={to} to={to} end>
          {label}
        </NavLink>
      ))}
    </nav>
  );
}
