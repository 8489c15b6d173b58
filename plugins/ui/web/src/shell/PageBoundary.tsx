import { RefreshCw } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "@/components/Button";
import { Empty } from "@/components/Notice";

/** Pages load on demand, which fails while the server is away, and after an upgrade has replaced their files. */
export class PageBoundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    return this.state.failed ? (
      <Empty icon={RefreshCw} title="This page could not be shown">
        <p>The server may be away, or may have been upgraded.</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    ) : (
      this.props.children
    );
  }
}
