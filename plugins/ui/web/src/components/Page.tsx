import { Children, useEffect, useRef, type ReactNode } from "react";
import { Link, NavLink, useLocation } from "react-router";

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

/** Keeps the active tab in view. It scrolls itself alone, where `scrollIntoView` would move the page too. */
export function TabBar({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const ref = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  const count = Children.count(children);
  useEffect(() => {
    const bar = ref.current;
    if (!bar) {
      return;
    }
    const middle = (element: Element) => element.getBoundingClientRect().left + element.clientWidth / 2;
    // It also reports once at the start.
    const observer = new ResizeObserver(() => {
      const active = bar.querySelector("[aria-current]");
      bar.scrollBy({ left: active ? middle(active) - middle(bar) : 0 });
    });
    observer.observe(bar);
    return () => observer.disconnect();
  }, [pathname, count]);
  return (
    <nav ref={ref} className="tabs" aria-label={label}>
      {children}
    </nav>
  );
}

export function Tabs({ label, tabs }: { label: string; tabs: { to: string; label: string }[] }): ReactNode {
  return (
    <TabBar label={label}>
      {tabs.map(({ to, label }) => (
        <NavLink key={to} to={to} end>
          {label}
        </NavLink>
      ))}
    </TabBar>
  );
}
