import { lazy, type ReactNode } from "react";
import { Route, Routes } from "react-router";
import { session } from "@/api/session";
import { NotFound } from "./NotFound";
import { Shell } from "./Shell";
import { ServerAway, SignIn } from "./SignIn";

const Overview = lazy(() => import("@/pages/overview/OverviewPage"));
const Jobs = lazy(() => import("@/pages/jobs/JobsPage"));
const JobEditor = lazy(() => import("@/pages/jobs/JobEditorPage"));
const Job = lazy(() => import("@/pages/job/JobPage"));
const Executions = lazy(() => import("@/pages/executions/ExecutionsPage"));
const Execution = lazy(() => import("@/pages/executions/ExecutionPage"));
const DeadLetters = lazy(() => import("@/pages/dead-letters/DeadLettersPage"));
const Runners = lazy(() => import("@/pages/runners/RunnersPage"));
const Calendars = lazy(() => import("@/pages/calendars/CalendarsPage"));
const Alerts = lazy(() => import("@/pages/alerts/AlertsPage"));
const Admin = lazy(() => import("@/pages/admin/AdminPage"));
const Account = lazy(() => import("@/pages/account/AccountPage"));

/** Signing in takes the place of the page without changing the URL, so a shared link survives it. */
export function App(): ReactNode {
  switch (session.use().state) {
    case "restoring":
      return null;
    case "away":
      return <ServerAway />;
    case "out":
      return <SignIn />;
    case "in":
      return (
        <Routes>
          <Route element={<Shell />}>
            <Route index element={<Overview />} />
            <Route path="jobs" element={<Jobs />} />
            <Route path="jobs/new" element={<JobEditor />} />
            <Route path="jobs/:key/edit" element={<JobEditor />} />
            <Route path="jobs/:key/:tab?" element={<Job />} />
            <Route path="executions" element={<Executions />} />
            <Route path="executions/:id" element={<Execution />} />
            <Route path="dead-letters/:id?" element={<DeadLetters />} />
            <Route path="runners" element={<Runners />} />
            <Route path="calendars" element={<Calendars />} />
            <Route path="alerts/:tab?" element={<Alerts />} />
            <Route path="admin/:tab?" element={<Admin />} />
            <Route path="account" element={<Account />} />
            <Route path="*" element={<NotFound />} />
          </Route>
        </Routes>
      );
  }
}
