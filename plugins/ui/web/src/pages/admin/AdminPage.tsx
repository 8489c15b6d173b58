import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "react-router";
import { useCan } from "@/api/rights";
import { Empty } from "@/components/Notice";
import { Page, Tabs } from "@/components/Page";
import { NotFound } from "@/shell/NotFound";
import { Audit } from "./Audit";
import { Clients } from "./Clients";
import { ServerTab } from "./ServerTab";
import { Users } from "./Users";

const TABS = [
  { path: "", label: "Server", View: ServerTab },
  { path: "users", label: "Users", View: Users },
  { path: "clients", label: "API clients", View: Clients },
  { path: "audit", label: "Audit log", View: Audit },
];

export default function AdminPage(): ReactNode {
  const { tab = "" } = useParams();
  const View = TABS.find(({ path }) => path === tab)?.View ?? NotFound;
  if (!useCan()("admin")) {
    return <Empty icon={Lock} title="Only admins can see this" />;
  }
  return (
    <Page title="Admin">
      <Tabs label="Admin" tabs={TABS.map(({ path, label }) => ({ to: path ? `/admin/${path}` : "/admin", label }))} />
      <View />
    </Page>
  );
}
