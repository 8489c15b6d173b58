import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { Component, useEffect, type ReactNode } from "react";
import { bodyOf, client } from "@/api/client";
import { Button } from "@/components/Button";
import { Empty } from "@/components/Notice";

/** A file that stays missing must not make the page reload without rest. */
const LEAST_AGE_MILLIS = 10_000;

const missedFiles = new WeakSet<object>();
addEventListener("vite:preloadError", ({ payload }) => missedFiles.add(payload));

interface State {
  failure?: "file" | "code";
}

/** Pages load on demand, which fails while the server is away, and after an upgrade has replaced their files. */
export class PageBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = {};

  static getDerivedStateFromError(error: object): State {
    return { failure: missedFiles.has(error) ? "file" : "code" };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    return failure ? (
      <Empty icon={RefreshCw} title="This page could not be shown">
        {failure === "file" && <ReloadWhenBack />}
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    ) : (
      this.props.children
    );
  }
}

/** A browser remembers that a script failed to load, so only a reload asks for it again. */
function ReloadWhenBack(): ReactNode {
  const { dataUpdatedAt: answeredAt } = useQuery({
    queryKey: ["back"],
    queryFn: () => bodyOf(client.GET("/ready")),
    refetchInterval: 1000,
    gcTime: 0,
  });
  useEffect(() => {
    const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    if (answeredAt > 0 && (arrival?.type !== "reload" || performance.now() > LEAST_AGE_MILLIS)) {
      location.reload();
    }
  }, [answeredAt]);
  return <p>The server is away, or has been upgraded. The page opens as soon as it answers.</p>;
}
