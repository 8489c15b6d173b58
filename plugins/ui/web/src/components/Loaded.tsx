import { useState, type ReactNode } from "react";
import { isPassing, messageOf } from "@/api/errors";
import { Notice } from "./Notice";

interface Props<T> {
  query: { data: T | undefined; error: unknown; errorUpdateCount?: number };
  children: (data: T) => ReactNode;
}

/** A query with no data forgets its error each time that it tries again, which would make the page flicker. */
function useLasting(error: unknown, lasts: boolean): unknown {
  const [last, setLast] = useState(error);
  if (error != null && error !== last) {
    setLast(error);
  }
  return error ?? (lasts ? last : null);
}

/** Draws a query's data once it is there. What was read last stays on screen while the server is away. */
export function Loaded<T>({ query, children }: Props<T>): ReactNode {
  const { data } = query;
  const error = useLasting(query.error, data === undefined && Boolean(query.errorUpdateCount));
  if (error && (data === undefined || !isPassing(error))) {
    return <Notice tone="bad">{messageOf(error)}</Notice>;
  }
  return data === undefined ? <Loading /> : children(data);
}

/** For a card that is left out while its list is empty, which must not be taken for the case if the read has failed. */
export function Unread({ what, error: latest }: { what: string; error: unknown }): ReactNode {
  const error = useLasting(latest, true);
  return (
    error != null && (
      <Notice tone="bad">
        <strong>{what} cannot be read.</strong> {messageOf(error)}
      </Notice>
    )
  );
}

export function Loading(): ReactNode {
  return (
    <p className="loading" role="status">
      Loading…
    </p>
  );
}
