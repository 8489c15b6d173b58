import { useQuery, type Query } from "@tanstack/react-query";
import { useEffect, type ReactNode } from "react";
import { Link } from "react-router";
import { api, bodyOf, client, queries } from "@/api/client";
import { ApiError, isPassing, messageOf } from "@/api/errors";
import { useCan, useHasRights, useRightsWatch } from "@/api/rights";
import { Notice } from "@/components/Notice";
import { Time } from "@/components/Time";

/** A frozen server or a cut link refuses nothing: it only never answers. */
const PATIENCE_MILLIS = 5000;
const OUTDATED_MILLIS = 15_000;

/** The reads of the open page that failed, and may well succeed now. */
const FAILED = {
  type: "active",
  predicate: ({ state }: Query) => state.error !== null && isPassing(state.error),
} as const;

export function Banners(): ReactNode {
  useRightsWatch();
  const hasRights = useHasRights();
  return (
    <>
      <Connection />
      {hasRights && <Maintenance />}
      {hasRights === false && <NoRights />}
    </>
  );
}

function NoRights(): ReactNode {
  return (
    <div className="banner">
      <Notice tone="plain">You are in no team yet. Ask a team&apos;s admin to add you.</Notice>
    </div>
  );
}

function Connection(): ReactNode {
  const { error, dataUpdatedAt } = useQuery({
    queryKey: ["ready"],
    queryFn: () => bodyOf(client.GET("/ready", { signal: AbortSignal.timeout(PATIENCE_MILLIS) })),
    refetchInterval: 3000,
  });
  const away = error !== null;
  // Everything is read again as soon as the server is back.
  useEffect(() => (away ? () => void queries.invalidateQueries() : undefined), [away]);
  // An outage may be too short to be noticed here, and some reads have no interval of their own.
  useEffect(() => void queries.refetchQueries(FAILED, { cancelRefetch: false }), [dataUpdatedAt]);
  const outdated = queries
    .getQueryCache()
    .findAll(FAILED)
    .find(({ state }) => state.data !== undefined && state.errorUpdatedAt > state.dataUpdatedAt + OUTDATED_MILLIS);
  if (!away && outdated) {
    return (
      <div className="banner">
        <Notice tone="warn">
          <strong>A part of this page cannot be read.</strong> What you see of it is from{" "}
          <Time value={new Date(outdated.state.dataUpdatedAt).toISOString()} style="second" />.
        </Notice>
      </div>
    );
  }
  return (
    away && (
      <div className="banner">
        <Notice tone="bad">
          <strong>
            {/* An answer that cannot be read is a proxy's. */}
            {error instanceof ApiError && error.error !== "unreadable"
              ? `The server is not ready. ${messageOf(error)}.`
              : "The server is away."}
          </strong>{" "}
          Reconnecting…{" "}
          {dataUpdatedAt > 0 && (
            <>
              What you see is from <Time value={new Date(dataUpdatedAt).toISOString()} style="second" />.
            </>
          )}
        </Notice>
      </div>
    )
  );
}

function Maintenance(): ReactNode {
  const can = useCan();
  const { data, dataUpdatedAt } = api.useQuery("get", "/v1/maintenance");
  if (!data || !(data.active || Date.parse(data.window_start ?? "") > dataUpdatedAt)) {
    return null;
  }
  const { active, active_since, manual_active, window_start, window_end, note } = data;
  return (
    <Notice tone={active ? "warn" : "plain"}>
      {active ? (
        <>
          <strong>Maintenance is on, so nothing runs.</strong> It began <Time value={active_since} style="relative" />
        </>
      ) : (
        <>
          <strong>Maintenance is planned.</strong> Nothing will run from <Time value={window_start} />
        </>
      )}
      {window_end && !manual_active && (
        <>
          {active ? ", and lasts" : ""} until <Time value={window_end} />
        </>
      )}
      {note ? `: ${note}` : "."} {can("admin") && <Link to="/admin">Change</Link>}
    </Notice>
  );
}
