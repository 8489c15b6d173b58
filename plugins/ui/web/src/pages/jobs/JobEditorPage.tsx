import { useQuery } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useParams } from "react-router";
import { useCan } from "@/api/rights";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Page } from "@/components/Page";
import { JobForm, readSaved } from "./JobForm";
import { useSettings, type Setting } from "./jobSettings";

export default function JobEditorPage(): ReactNode {
  const { key } = useParams();
  return <Editor key={key} opened={key} />;
}

function Editor({ opened }: { opened?: string }): ReactNode {
  // The job may be renamed while it is edited.
  const [key, setKey] = useState(opened);
  const can = useCan(key);
  const settings = useSettings();
  return (
    <Page title={key ? `Edit ${key}` : "New job"} parent={{ to: "/jobs", label: "Jobs" }}>
      <div className="narrow">
        {!can("jobs:write") ? (
          <Empty icon={Lock} title="Your role cannot change jobs" />
        ) : (
          <Loaded query={settings}>
            {(all) =>
              opened ? <Existing jobKey={opened} settings={all} onRenamed={setKey} /> : <JobForm settings={all} />
            }
          </Loaded>
        )}
      </div>
    </Page>
  );
}

function Existing({
  jobKey,
  settings,
  onRenamed,
}: {
  jobKey: string;
  settings: Setting[];
  onRenamed: (key: string) => void;
}): ReactNode {
  // It is read once, so that nothing that happens to the job takes the form away.
  const query = useQuery({
    queryKey: ["editor", jobKey],
    queryFn: () => readSaved(jobKey),
    enabled: ({ state }) => state.data === undefined,
    gcTime: 0,
  });
  return (
    <Loaded query={query}>
      {(saved) =>
        saved.job.managed_by === "dsl" ? (
          <Empty icon={Lock} title="The Croniqfile defines this job">
            <p>To change it, edit the file, and reload or apply it.</p>
          </Empty>
        ) : saved.job.managed_by === "code" ? (
          <Empty icon={Lock} title={`The code of ${saved.job.application ?? "an application"} defines this job`}>
            <p>To change it, edit the code and deploy it.</p>
          </Empty>
        ) : (
          <JobForm opened={saved} settings={settings} onRenamed={onRenamed} />
        )
      }
    </Loaded>
  );
}
