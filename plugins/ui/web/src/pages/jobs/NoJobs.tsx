import { Clock, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useCan } from "@/api/rights";
import { ButtonLink } from "@/components/Button";
import { Copyable } from "@/components/Copyable";
import { Empty } from "@/components/Notice";

export function NoJobs(): ReactNode {
  const can = useCan();
  return (
    <Empty icon={Clock} title="No jobs yet">
      <p>A job says what to run and when. Add one to the Croniqfile and reload it:</p>
      <Copyable text="job billing:invoice { every weekday at 06:00 }" />
      {can("jobs:write") && (
        <ButtonLink to="/jobs/new" icon={Plus} kind="primary">
          Or create one here
        </ButtonLink>
      )}
    </Empty>
  );
}
