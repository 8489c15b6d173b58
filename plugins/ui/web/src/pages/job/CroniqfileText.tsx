import { Copy } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/api/client";
import { Button } from "@/components/Button";
import { copy } from "@/components/Copyable";
import { Loaded } from "@/components/Loaded";
import { Notice } from "@/components/Notice";
import { Card } from "@/components/Page";
import "./text.css";

/** The job as a file would define it, with the calendars and groups that it uses. */
export function CroniqfileText({ jobKey }: { jobKey: string }): ReactNode {
  // An export looks through all jobs, so it is not read until somebody asks.
  const [enabled, setEnabled] = useState(false);
  const query = api.useQuery("get", "/v1/croniqfile/export", { params: { query: { job_key: jobKey } } }, { enabled });
  const text = query.data?.text;
  if (!enabled) {
    return (
      <Card title="As a Croniqfile" actions={<Button onClick={() => setEnabled(true)}>Show the text</Button>}>
        <p className="muted">To keep the job in a file, or to copy it to another server.</p>
      </Card>
    );
  }
  return (
    <Card
      title="As a Croniqfile"
      actions={
        isSecureContext &&
        text && (
          <Button icon={Copy} onClick={() => copy(text)}>
            Copy
          </Button>
        )
      }
    >
      <Loaded query={query}>
        {({ text, notes }) => (
          <>
            <pre className="croniqfile">{text}</pre>
            {notes.map((note) => (
              <Notice key={note} tone="warn">
                {note}
              </Notice>
            ))}
          </>
        )}
      </Loaded>
    </Card>
  );
}
