import { createParser } from "eventsource-parser";
import { ROOT } from "@/lib/root";
import { pause } from "@/lib/store";
import { send } from "./client";
import { isPassing } from "./errors";

export interface Listener {
  /** Asked at each connection, so that it can say where to resume. */
  url: () => string;
  onEvent: (name: string | undefined, data: string) => void;
  onRefused?: (error: unknown) => void;
}

async function read(listener: Listener, signal: AbortSignal): Promise<void> {
  const response = await send(new Request(ROOT + listener.url(), { signal }));
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  const parser = createParser({ onEvent: ({ event, data }) => listener.onEvent(event, data) });
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    parser.feed(chunk.value);
  }
}

async function keepReading(listener: Listener, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      await read(listener, signal);
    } catch (error) {
      if (!isPassing(error)) {
        return listener.onRefused?.(error);
      }
    }
    await pause(1000 + Math.random() * 1000);
  }
}

/**
 * Follows server-sent events, reconnecting until the returned function is called. A browser has six connections for
 * all tabs of an origin, so a page follows one stream at most, and a hidden tab none.
 */
export function follow(listener: Listener): () => void {
  let connection = new AbortController();
  const connectIfVisible = () => {
    connection.abort();
    if (!document.hidden) {
      connection = new AbortController();
      void keepReading(listener, connection.signal);
    }
  };
  document.addEventListener("visibilitychange", connectIfVisible);
  connectIfVisible();
  return () => {
    document.removeEventListener("visibilitychange", connectIfVisible);
    connection.abort();
  };
}
