import {
  Activity,
  Bell,
  CalendarDays,
  ChartNoAxesGantt,
  Clock,
  GitBranch,
  Inbox,
  LayoutDashboard,
  LogOut,
  Menu,
  MessageSquare,
  Moon,
  Server,
  Settings,
  Sun,
  UserRound,
  UsersRound,
} from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link, NavLink } from "react-router";
import { api } from "@/api/client";
import { LIVE } from "@/api/live";
import { useCan, useHasRights } from "@/api/rights";
import { signOut } from "@/api/session";
import { Button } from "@/components/Button";
import { act } from "@/components/Toasts";
import { ZoneSwitch } from "@/components/ZoneSwitch";
import { formatCount } from "@/lib/text";
import { switchTheme, theme } from "@/lib/theme";
import logo from "@/logo.svg";
import { PaletteButton } from "./palette/PaletteButton";

export function Sidebar(): ReactNode {
  const can = useCan();
  const [open, setOpen] = useState(false);
  const dark = theme.use() === "dark";
  const me = api.useQuery("get", "/v1/users/me", {}, { refetchInterval: false }).data;
  const hasRights = useHasRights();
  const deadLetters = api.useQuery("get", "/v1/dead-letters/count", {}, { ...LIVE, enabled: hasRights === true }).data
    ?.count;
  const news = api.useQuery("get", "/v1/users/me/notes-seen", {}, { enabled: hasRights === true }).data?.unread_threads;
  const links = [
    { to: "/", label: "Overview", icon: LayoutDashboard },
    { to: "/jobs", label: "Jobs", icon: Clock },
    { to: "/timeline", label: "Timeline", icon: ChartNoAxesGantt },
    { to: "/executions", label: "Executions", icon: Activity },
    { to: "/dead-letters", label: "Dead letters", icon: Inbox, count: deadLetters },
    { to: "/notes", label: "Notes", icon: MessageSquare, count: news, tone: "busy" },
    { to: "/runners", label: "Runners", icon: Server },
    { to: "/calendars", label: "Calendars", icon: CalendarDays },
    { to: "/alerts", label: "Alerts", icon: Bell },
    { to: "/sources", label: "Sources", icon: GitBranch },
    { to: "/teams", label: "Teams", icon: UsersRound },
    ...(can("admin") ? [{ to: "/admin", label: "Admin", icon: Settings }] : []),
  ];
  return (
    <header className="sidebar" data-open={open}>
      <div className="brand">
        <Link to="/">
          <img src={logo} alt="" width={24} height={24} /> Croniq
        </Link>
        <PaletteButton />
        <Button icon={Menu} kind="quiet" aria-label="Menu" aria-expanded={open} onClick={() => setOpen(!open)} />
      </div>
      <nav aria-label="Main" onClick={() => setOpen(false)}>
        {hasRights !== false &&
          links.map(({ to, label, icon: Icon, count, tone }) => (
            <NavLink key={to} to={to}>
              <Icon /> {label}
              {Boolean(count) && (
                <span className="count" data-tone={tone ?? "bad"}>
                  {formatCount(count ?? 0)}
                </span>
              )}
            </NavLink>
          ))}
        <div className="account">
          <NavLink to="/account" title="Your account">
            <UserRound /> <span>{me?.display_name ?? me?.username ?? "Account"}</span>
          </NavLink>
          <Button
            icon={dark ? Sun : Moon}
            kind="quiet"
            aria-label={dark ? "Light theme" : "Dark theme"}
            onClick={switchTheme}
          />
          <Button icon={LogOut} kind="quiet" aria-label="Sign out" onClick={() => act(signOut)} />
        </div>
        <ZoneSwitch />
      </nav>
    </header>
  );
}
