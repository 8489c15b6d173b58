import type { ReactNode } from "react";
import { useParams } from "react-router";
import { Page, Tabs } from "@/components/Page";
import { Channels } from "./Channels";
import { Deliveries } from "./Deliveries";
import { Mutes } from "./Mutes";
import { Rules } from "./Rules";

const TABS = [
  { to: "/alerts", label: "Deliveries" },
  { to: "/alerts/rules", label: "Rules and channels" },
];

export default function AlertsPage(): ReactNode {
  const { tab } = useParams();
  return (
    <Page title="Alerts">
      <Tabs label="Alerts" tabs={TABS} />
      {tab === "rules" ? (
        <>
          <Rules />
          <Channels />
          <Mutes />
        </>
      ) : (
        <Deliveries />
      )}
    </Page>
  );
}
