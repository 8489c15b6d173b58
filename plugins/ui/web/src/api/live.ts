import { keepPreviousData } from "@tanstack/react-query";
import { useEffect } from "react";
import { useThrottledCallback } from "use-debounce";
import { queries } from "./client";
import { follow } from "./stream";

/** Options for a query that `useActivity` keeps up to the second. */
export const LIVE = { meta: { live: true } };

/** The same for a list, which stays on screen while the next filter or page loads. */
export const LIVE_LIST = { ...LIVE, placeholderData: keepPreviousData };

/** Reads the page's live queries again whenever an execution changes. */
export function useActivity(enabled = true): void {
  const refresh = useThrottledCallback(
    () => queries.invalidateQueries({ predicate: (query) => query.meta?.live === true }, { cancelRefetch: false }),
    1500,
  );
  useEffect(
    () => (enabled ? follow({ url: () => "/v1/executions/stream", onEvent: () => void refresh() }) : undefined),
    [enabled, refresh],
  );
}
