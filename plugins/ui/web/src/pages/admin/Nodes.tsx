import type { ReactNode } from "react";
import { api } from "@/api/client";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { Loaded } from "@/components/Loaded";
import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { humanize } from "@/lib/text";
import { formatDuration } from "@/lib/time";

const TONES = { leader: "good", standby: "plain", lost: "bad" } as const;
const NOTABLE_OFFSET_MILLIS = 2000;

export function Nodes(): ReactNode {
  const query = api.useQuery("get", "/v1/cluster", {}, { refetchInterval: 3000 });
  const term = query.data?.term ?? 0;
  return (
    <Card title="Nodes" actions={term > 0 && <span className="muted">Term {term}</span>} flush>
      <Loaded query={query}>
        {({ nodes }) => (
          <Table
            label="Nodes"
            rows={nodes}
            rowKey={({ id }) => id}
            columns={[
              { title: "Host", layout: "fill", cell: (node) => <Host node={node} /> },
              { title: "Role", cell: ({ role }) => <Badge tone={TONES[role]}>{humanize(role)}</Badge> },
              { title: "Version", cell: ({ version }) => version },
              {
                title: "Seen",
                layout: "end",
                cell: ({ last_seen_at }) => <Time value={last_seen_at} style="relative" />,
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Host({ node: { host, url, problem, croniqfile_differs, clock_offset_ms } }: { node: Api["Node"] }): ReactNode {
  const offset = Math.abs(clock_offset_ms);
  const warnings = [
    problem,
    croniqfile_differs && "Its Croniqfile is not the one in force",
    offset > NOTABLE_OFFSET_MILLIS && `Its clock is ${formatDuration(offset)} off`,
  ];
  return (
    <>
      <div>
        <span className="name">{host}</span> <span className="muted">{url}</span>
      </div>
      <div className="wrap" data-tone="warn">
        {warnings.filter(Boolean).join(". ")}
      </div>
    </>
  );
}
