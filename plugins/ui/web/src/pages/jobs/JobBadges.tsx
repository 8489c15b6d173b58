import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { humanize } from "@/lib/text";
import { sourcePath } from "@/lib/url";

export function toneOf({ kind }: Api["Trouble"]): "warn" | "bad" {
  return kind === "overlong" ? "warn" : "bad";
}

export function JobBadge({ row: { job, trouble } }: { row: Api["JobRow"] }): ReactNode {
  if (trouble) {
    return <Badge tone={toneOf(trouble)}>{humanize(trouble.kind)}</Badge>;
  }
  if (job.running > 0) {
    return <Badge tone="busy">Running</Badge>;
  }
  return job.is_active ? <Badge tone="good">Active</Badge> : <Badge>Paused</Badge>;
}

interface Managed {
  managed_by: Api["ManagedBy"];
  source?: string | null;
  application?: string | null;
}

/** Marks what only an edit of a Croniqfile or of code can change. */
export function FileMark({ of }: { of: Managed }): ReactNode {
  if (of.managed_by === "code") {
    return (
      <span className="tag" title={`Defined in the code of ${of.application ?? "an application"}. Change it there.`}>
        <Lock /> Code
      </span>
    );
  }
  if (of.source && of.source !== "server") {
    return (
      <Link
        className="tag"
        to={sourcePath(of.source)}
        title="Defined in this source. To change it, edit its file and apply it."
      >
        <Lock /> {of.source}
      </Link>
    );
  }
  return (
    of.managed_by === "dsl" && (
      <span className="tag" title="Defined in the Croniqfile. To change it, edit the file and reload.">
        <Lock /> Croniqfile
      </span>
    )
  );
}
