import { lazy, Suspense, type ReactNode } from "react";
import { Route, Routes, useLocation } from "react-router";
import { owner, session } from "@/api/session";
import { shownZone } from "@/lib/time";
import { ServerAway } from "./Gate";
import { NotFound } from "./NotFound";
import { Shell } from "./Shell";
import { SignIn } from "./SignIn";

const Overview = lazy(() => import("@/pages/overview/OverviewPage"));
const Jobs = lazy(() => import("@/pages/jobs/JobsPage"));
const JobEditor = lazy(() => import("@/pages/jobs/JobEditorPage"));
const Job = lazy(() => import("@/pages/job/JobPage"));
const Timeline = lazy(() => import("@/pages/timeline/TimelinePage"));
const Executions = lazy(() => import("@/pages/executions/ExecutionsPage"));
const Execution = lazy(() => import("@/pages/executions/ExecutionPage"));
const DeadLetters = lazy(() => import("@/pages/dead-letters/DeadLettersPage"));
const Notes = lazy(() => import("@/pages/notes/NotesPage"));
const Runners = lazy(() => import("@/pages/runners/RunnersPage"));
const Calendars = lazy(() => import("@/pages/calendars/CalendarsPage"));
const Alerts = lazy(() => import("@/pages/alerts/AlertsPage"));
const Sources = lazy(() => import("@/pages/sources/SourcesPage"));
const Source = lazy(() => import("@/pages/sources/SourcePage"));
const Plan = lazy(() => import("@/pages/sources/PlanPage"));
const Teams = lazy(() => import("@/pages/teams/TeamsPage"));
const Admin = lazy(() => import("@/pages/admin/AdminPage"));
const Account = lazy(() => import("@/pages/account/AccountPage"));
const CommandLine = lazy(() => import("@/pages/account/CommandLinePage"));
const LinkPage = lazy(() => import("@/pages/account/LinkPage"));

/** Signing in takes the place of the page without changing the URL, so a shared link survives it. */
export function App(): ReactNode {
  const { state } = session.use();
  const user = owner.use();
  // Any page may hold a time as plain text, so all are drawn again in a new zone.
  shownZone.use();
  const { pathname } = useLocation();
  if (pathname === "/accept-invitation" || pathname === "/reset-password") {
    return (
      <Suspense>
        <LinkPage invitation={pathname === "/accept-invitation"} />
      </Suspense>
    );
  }
  return (
    <>
      {state === "away" && <ServerAway />}
      {state === "out" && <SignIn />}
      {user !== undefined && <Pages key={user} />}
    </>
  );
}

function Pages(): ReactNode {
  return (
    <Routes>
      <Route element={<Shell />}>
        <Route index element={<Overview />} />
        <Route path="jobs" element={<Jobs />} />
        <Route path="jobs/new" element={<JobEditor />} />
        <Route path="jobs/:key/edit" element={<JobEditor />} />
        <Route path="jobs/:key/:tab?" element={<Job />} />
        <Route path="timeline" element={<Timeline />} />
        <Route path="executions" element={<Executions />} />
        <Route path="executions/:id" element={<Execution />} />
        <Route path="dead-letters/:id?" element={<DeadLetters />} />
        <Route path="notes" element={<Notes />} />
        <Route path="runners" element={<Runners />} />
        <Route path="calendars" element={<Calendars />} />
        <Route path="alerts/:tab?" element={<Alerts />} />
        <Route path="sources" element={<Sources />} />
        <Route path="sources/:name/:tab?" element={<Source />} />
        <Route path="plan" element={<Plan />} />
        <Route path="teams/:tab?" element={<Teams />} />
        <Route path="admin/:tab?" element={<Admin />} />
        <Route path="account" element={<Account />} />
        <Route path="command-line" element={<CommandLine />} />
        <Route path="*" element={<NotFound />} />
      </Route>
    </Routes>
  );
}
