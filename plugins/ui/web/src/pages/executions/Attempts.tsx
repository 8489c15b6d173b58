import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { NavLink } from "react-router";
import { bodyOf, client } from "@/api/client";
import type { Api } from "@/api/types";
import { TabBar } from "@/components/Page";
import { isUnfinished, StateBadge } from "./ExecutionParts";

type Execution = Api["Execution"];

const MOST_EACH_WAY = 10;

/** Follows one kind of link between attempts. Retention may have deleted the far ones. */
async function walk(from: Execution, link: "parent_id" | "retry_id", steps = MOST_EACH_WAY): Promise<Execution[]> {
  // In a chain, the parent is a run of another job.
  const id = link === "parent_id" && from.origin === "chain" ? null : from[link];
  const next =
    id &&
    steps > 0 &&
    (await bodyOf(client.GET("/v1/executions/{id}", { params: { path: { id } } })).catch(() => null));
  return next ? [next, ...(await walk(next, link, steps - 1))] : [];
}

export function Attempts({ execution }: { execution: Execution }): ReactNode {
  const { data } = useQuery({
    queryKey: ["attempts", execution.id, execution.retry_id],
    queryFn: () => Promise.all([walk(execution, "parent_id"), walk(execution, "retry_id")]),
    refetchInterval: ({ state }) => (state.data?.[1].some(isUnfinished) ? 1000 : false),
  });
  const [earlier, later] = data ?? [[], []];
  const attempts = [...earlier.toReversed(), execution, ...later];
  return (
    attempts.length > 1 && (
      <TabBar label="Attempts">
        {attempts.map(({ id, attempt, state }) => (
          <NavLink key={id} to={`/executions/${id}`}>
            Attempt {attempt} <StateBadge state={state} />
          </NavLink>
        ))}
      </TabBar>
    )
  );
}
