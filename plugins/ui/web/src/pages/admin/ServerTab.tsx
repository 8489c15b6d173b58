import type { ReactNode } from "react";
import { api } from "@/api/client";
import { Loaded } from "@/components/Loaded";

import { Card } from "@/components/Page";
import { Table } from "@/components/Table";
import { Maintenance } from "./Maintenance";
import { Nodes } from "./Nodes";
import { Reload } from "./Reload";

export function ServerTab(): ReactNode {
  return (
    <div className="halves">
      <div className="stack">
        <Reload />
        <Maintenance />
        <Plugins />
      </div>
      <div className="stack">
        <Nodes />
      </div>
    </div>
  );
}

function Plugins(): ReactNode {
  const query = api.useQuery("get", "/v1/plugins", {}, { refetchInterval: false });
  const version = api.useQuery("get", "/version", {}, { refetchInterval: false }).data?.version;
  return (
    <Card title="Plugins" actions={version && <span className="muted">Croniq {version}</span>} flush>
      <Loaded query={query}>
        {(plugins) => (
          <Table
            label="Plugins"
            rows={plugins}
            rowKey={({ id }) => id}
            columns={[
              { title: "Plugin", cell: ({ id }) => <span className="name">{id}</span> },
              {
                title: "Description",
                layout: "fill",
                cell: ({ description }) => <div className="wrap muted">{description}</div>,
              },
              { title: "Version", layout: "end", cell: ({ version }) => version },
            ]}
            empty={<p className="card-body muted">None was loaded from the plugins folder.</p>}
          />
        )}
      </Loaded>
    </Card>
  );
}
