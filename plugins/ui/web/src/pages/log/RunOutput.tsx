import { lazy, Suspense, type ReactNode } from "react";
import type { Api } from "@/api/types";
import { ChoiceFilter } from "@/components/Filters";
import { Loading } from "@/components/Loaded";
import { useFilters } from "@/lib/url";
import { LogViewer } from "./LogViewer";

const LogComparison = lazy(() => import("./LogComparison"));

const VIEWS = [
  ["", "Log"],
  ["compare", "Compare with the last good run"],
] as const;

/** A run's log or, for one that failed, how that differs from a good run's. */
export function RunOutput({ execution }: { execution: Api["Execution"] }): ReactNode {
  const failed = execution.state === "failed" || execution.state === "dead";
  const comparing = useFilters().get("view") === "compare" && failed;
  return (
    <>
      {failed && (
        <div className="row">
          <ChoiceFilter name="view" label="View of the log" options={VIEWS} />
        </div>
      )}
      {comparing ? (
        <Suspense fallback={<Loading />}>
          <LogComparison execution={execution} />
        </Suspense>
      ) : (
        <LogViewer execution={execution} />
      )}
    </>
  );
}
