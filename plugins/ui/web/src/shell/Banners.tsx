import { useQuery } from "@tanstack/react-query";
import { useEffect, type ReactNode } from "react";
import { Link } from "react-router";
import { api, bodyOf, client, queries } from "@/api/client";
import { ApiError, messageOf } from "@/api/errors";
import { useCan, useHasRights } from "@/api/rights";
import { Notice } from "@/components/Notice";
import { Time } from "@/components/Time";

/** A frozen server or a cut link refuses nothing: it only never answers. */
const PATIENCE_MILLIS = 5000;

export function Banners(): ReactNode {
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
  return (
    away && (
      <div className="banner">
        <Notice tone="bad">
          <strong>
            {error instanceof ApiError ? `The server is not ready. ${messageOf(error)}.` : "The server is away."}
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
  const { data } = api.useQuery("get", "/v1/maintenance");
  return (
    data?.active && (
      <Notice tone="warn">
        <strong>Maintenance is on, so nothing runs.</strong> It began{" "}
        <Time value={data.active_since} style="relative" />
        {data.note ? `: ${data.note}` : "."} {can("admin") && <Link to="/admin">Change</Link>}
      </Notice>
    )
  );
}
