import { RotateCcw, Trash2, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { api } from "@/api/client";
import { ApiError } from "@/api/errors";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Button, ButtonLink } from "@/components/Button";
import { Facts, pairsOf } from "@/components/Facts";
import { Loaded } from "@/components/Loaded";
import { Notice } from "@/components/Notice";
import { Card } from "@/components/Page";
import { Time } from "@/components/Time";
import { jobPath, pathWith, useFilters } from "@/lib/url";
import { LogViewer } from "../log/LogViewer";
import { plainText } from "../log/escapes";
import { askToDelete, askToReplay } from "./letterActions";

export function LetterPanel({ id }: { id: string }): ReactNode {
  const list = `/dead-letters${useFilters().with({ search: undefined, level: undefined })}`;
  const params = { path: { id } };
  const letter = api.useQuery("get", "/v1/dead-letters/{id}", { params });
  const gone = letter.error instanceof ApiError && letter.error.status === 404;
  const execution = api.useQuery("get", "/v1/executions/{id}", { params }, { refetchInterval: false }).data;
  return (
    <aside aria-label="Dead letter">
      <Card
        title={letter.data?.job_key ?? "Dead letter"}
        actions={<ButtonLink to={list} icon={X} kind="quiet" aria-label="Close" />}
      >
        {gone ? (
          <Notice tone="plain">
            This dead letter is gone: it was replayed or deleted, or it has expired.{" "}
            {execution && <Link to={`/executions/${id}`}>Its execution</Link>}
          </Notice>
        ) : (
          <Loaded query={letter}>{(found) => <Letter letter={found} list={list} />}</Loaded>
        )}
      </Card>
      {execution && !gone && <LogViewer execution={execution} />}
    </aside>
  );
}

function Letter({ letter, list }: { letter: Api["DeadLetter"]; list: string }): ReactNode {
  const can = useCan(letter.job_key);
  const navigate = useNavigate();
  const { id, job_key } = letter;
  const row = api.useQuery("get", "/v1/dashboard/jobs", { params: { query: { job_key } } }).data?.jobs[0];
  const choice = { ids: [id] };
  return (
    <>
      {letter.error && (
        <Notice tone="bad">
          <pre>{plainText(letter.error)}</pre>
        </Notice>
      )}
      {row?.job.dead_letter_operator_hint && (
        <Notice tone="busy">
          <strong>Operator hint:</strong> {row.job.dead_letter_operator_hint}
        </Notice>
      )}
      <Facts
        across
        facts={[
          // The rest repeats the error and the hint, unless the job is gone.
          ["Reason", row ? letter.dead_reason?.split(": ")[0] : letter.dead_reason],
          ["Attempts", letter.attempt],
          ["Planned for", <Time value={letter.scheduled_for} zone={row?.timezone} />],
          ["Expires", letter.expires_at && <Time value={letter.expires_at} style="relative" />],
          ["Parameters", pairsOf(letter.metadata)],
        ]}
      />
      <div className="row">
        {can("dead-letters:write") && (
          <>
            <Button icon={RotateCcw} kind="primary" onClick={() => askToReplay(choice, navigate)}>
              Replay
            </Button>
            <Button icon={Trash2} onClick={() => askToDelete(choice, () => navigate(list))}>
              Delete
            </Button>
          </>
        )}
        <span className="links">
          <Link to={`/executions/${id}`}>Execution</Link>
          <Link to={jobPath(job_key)}>Job</Link>
          <Link to={pathWith("/dead-letters", { job_key })}>Its dead letters</Link>
        </span>
      </div>
    </>
  );
}
