import type { ReactNode } from "react";
import { isPassing, messageOf } from "@/api/errors";
import { Notice } from "./Notice";

interface Props<T> {
  query: { data: T | undefined; error: unknown };
  children: (data: T) => ReactNode;
}

/** Draws a query's data once it is there. What was read last stays on screen while the server is away. */
export function Loaded<T>({ query: { data, error }, children }: Props<T>): ReactNode {
  if (error && (data === undefined || !isPassing(error))) {
    return <Notice tone="bad">{messageOf(error)}</Notice>;
  }
  return data === undefined ? <Loading /> : children(data);
}

/** For a card that is left out while its list is empty, which must not be taken for the case if the read has failed. */
export function Unread({ what, error }: { what: string; error: unknown }): ReactNode {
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
