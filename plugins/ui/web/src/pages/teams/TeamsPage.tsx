import { Plus, UsersRound } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "react-router";
import { api } from "@/api/client";
import { EVERY_JOB, useCan } from "@/api/rights";
import { Button } from "@/components/Button";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Page, Tabs } from "@/components/Page";
import { NotFound } from "@/shell/NotFound";
import { Audit } from "../admin/Audit";
import { Clients } from "../admin/Clients";
import { Team } from "./Team";
import { createTeam } from "./teamDialogs";

const TABS = [
  { path: "", label: "Teams", View: Teams, scope: "jobs:read" },
  { path: "clients", label: "API clients", View: Clients, scope: "api-clients:admin" },
  { path: "audit", label: "Audit log", View: Audit, scope: "audit:read" },
] as const;

export default function TeamsPage(): ReactNode {
  const { tab = "" } = useParams();
  const can = useCan();
  const View = TABS.find(({ path }) => path === tab)?.View ?? NotFound;
  // An admin of the server has the other two under Admin.
  const tabs = can("admin") ? [] : TABS.filter(({ scope }) => can(scope));
  return (
    <Page
      title="Teams"
      actions={
        can("admin", EVERY_JOB) && (
          <Button icon={Plus} onClick={createTeam}>
            New team
          </Button>
        )
      }
    >
      {tabs.length > 1 && (
        <Tabs label="Teams" tabs={tabs.map(({ path, label }) => ({ to: path ? `/teams/${path}` : "/teams", label }))} />
      )}
      <View />
    </Page>
  );
}

function Teams(): ReactNode {
  const query = api.useQuery("get", "/v1/teams");
  return (
    <Loaded query={query}>
      {(teams) =>
        teams.length === 0 ? (
          <div className="card">
            <Empty icon={UsersRound} title="No teams">
              <p>A team owns some jobs and runners, and its members see only those.</p>
            </Empty>
          </div>
        ) : (
          teams.map((team) => <Team key={team.name} team={team} />)
        )
      }
    </Loaded>
  );
}
