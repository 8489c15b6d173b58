import { ArrowRight, LogOut, SunMoon, Zap } from "lucide-react";
import { useNavigate } from "react-router";
import { EVERY_JOB, useCan, useHasRights } from "@/api/rights";
import { signOut } from "@/api/session";
import type { Api } from "@/api/types";
import { act } from "@/components/Toasts";
import { switchTheme } from "@/lib/theme";
import { commandsOfMenu, press } from "./buttons";
import type { Command } from "./command";

interface Place {
  label: string;
  to: string;
  /** What is there, beyond what the label says. */
  hint?: string;
  /** Without it, any right will do. */
  scope?: Api["Scope"];
  /** The label of a button to press there. */
  button?: string;
}

/** Those that the menu does not list. */
const PLACES: Place[] = [
  { label: "Jobs that need attention", to: "/jobs?show=attention" },
  { label: "Alert rules and channels", to: "/alerts/rules", hint: "Mutes" },
  { label: "Users", to: "/admin/users", hint: "Invitations", scope: "admin" },
  { label: "Plan a source", to: "/plan" },
  { label: "New job", to: "/jobs/new", scope: "jobs:write" },
  { label: "New calendar", to: "/calendars", button: "New calendar", scope: "calendars:write" },
  { label: "Mute alerts", to: "/alerts/rules", button: "Mute…", scope: "alerts:write" },
  { label: "New user", to: "/admin/users", button: "New user", scope: "admin" },
  { label: "Invite a user", to: "/admin/users", button: "Invite", scope: "admin" },
  { label: "New team", to: "/teams", button: "New team", scope: "admin" },
  { label: "Reload the Croniqfile", to: "/admin", button: "Reload…", scope: "admin" },
  { label: "Set maintenance", to: "/admin", button: "Set…", scope: "admin" },
];

/** A team's admin has these on the page of the teams. */
function placesBelow(page: string): Place[] {
  return [
    { label: "API clients", to: `${page}/clients`, hint: "Keys and trusted issuers", scope: "api-clients:admin" },
    { label: "Audit log", to: `${page}/audit`, scope: "audit:read" },
    { label: "New API client", to: `${page}/clients`, button: "New client", scope: "api-clients:admin" },
  ];
}

const OWN: Place[] = [
  { label: "Your account", to: "/account", hint: "Password, two-step sign-in and tokens" },
  { label: "New personal token", to: "/account", button: "New token" },
];

/** The pages that the user may open, and the actions that concern no job. */
export function useGeneralCommands(): Command[] {
  const navigate = useNavigate();
  const can = useCan();
  const shared = useHasRights() ? [...PLACES, ...placesBelow(can("admin") ? "/admin" : "/teams")] : [];
  const open = async ({ to, button }: Place) => {
    await navigate(to);
    await (button ? press(button) : undefined);
  };
  return [
    ...commandsOfMenu(),
    ...[...shared, ...OWN]
      .filter(({ scope }) => !scope || can(scope, scope === "admin" ? EVERY_JOB : undefined))
      .sort((a, b) => Number(Boolean(a.button)) - Number(Boolean(b.button)))
      .map((place) => ({ ...place, icon: place.button ? Zap : ArrowRight, run: () => open(place) })),
    { label: "Switch the theme", hint: "Light or dark", icon: SunMoon, run: switchTheme },
    { label: "Sign out", icon: LogOut, run: () => act(signOut) },
  ];
}
