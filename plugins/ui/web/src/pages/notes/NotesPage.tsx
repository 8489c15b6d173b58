import { keepPreviousData, useMutation } from "@tanstack/react-query";
import { MessageSquare } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Link } from "react-router";
import { api, client } from "@/api/client";
import type { Api } from "@/api/types";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { ChoiceFilter } from "@/components/Filters";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card, Page } from "@/components/Page";
import { Time } from "@/components/Time";
import { plural } from "@/lib/text";
import { jobPath, useFilters } from "@/lib/url";
import { StateBadge } from "../executions/ExecutionParts";
import { Note } from "./Note";
import { AddNote } from "./NoteLists";

const PAGE = 50;
const MOST = 200;
const VIEWS = [
  ["", "All"],
  ["unread", "Unread"],
  ["mine", "Mine"],
] as const;

export default function NotesPage(): ReactNode {
  const seen = api.useQuery("get", "/v1/users/me/notes-seen");
  return (
    <Page title="Notes">
      <div className="row">
        <ChoiceFilter name="show" label="Which notes" options={VIEWS} />
      </div>
      <Loaded query={seen}>{({ seen_at }) => <Threads seenAt={seen_at ?? undefined} />}</Loaded>
    </Page>
  );
}

/** Opening the page moves the reader's mark, but what was new then stays marked until they leave. */
function Threads({ seenAt }: { seenAt?: string }): ReactNode {
  const [seen_at] = useState(seenAt);
  const [limit, setLimit] = useState(PAGE);
  const show = useFilters().get("show");
  const query = api.useQuery(
    "get",
    "/v1/notes/threads",
    { params: { query: { seen_at, limit, unread: show === "unread", mine: show === "mine" } } },
    { placeholderData: keepPreviousData },
  );
  const { mutate: markSeen } = useMutation({
    mutationFn: (until: string) => client.PUT("/v1/users/me/notes-seen", { body: { seen_at: until } }),
  });
  // "Mine" leaves out what others began, which must not then count as read.
  const latest = show === "mine" || query.isPlaceholderData ? null : query.data?.latest_note_at;
  useEffect(() => void (latest && markSeen(latest)), [latest, markSeen]);
  return (
    <Loaded query={query}>
      {({ threads, has_more }) => (
        <>
          {threads.map((thread) => (
            <Thread key={thread.execution_id ?? thread.job_key} {...thread} />
          ))}
          {threads.length === 0 && (
            <Card flush>
              <Empty icon={MessageSquare} title={show ? "No such notes" : "No notes"}>
                <p>Add one on the page of a job or of a run, and it shows here for your colleagues.</p>
              </Empty>
            </Card>
          )}
          {has_more && limit < MOST && <Button onClick={() => setLimit(limit + PAGE)}>Show more</Button>}
          {has_more && limit === MOST && <p className="muted">Older notes are on the pages of their jobs.</p>}
        </>
      )}
    </Loaded>
  );
}

function Thread({ job_key, execution_id, execution, notes, note_count, unread }: Api["NoteThread"]): ReactNode {
  const all = execution ? `/executions/${execution.id}` : jobPath(job_key, "notes");
  const title = (
    <span className="row">
      <Link className="name" to={all}>
        {job_key}
        {execution && (
          <>
            , run of <Time value={execution.scheduled_for} />
          </>
        )}
      </Link>
      {execution ? <StateBadge state={execution.state} /> : execution_id && <Badge>Its run is gone</Badge>}
      {unread && <Badge tone="busy">New</Badge>}
    </span>
  );
  const actions = (
    <>
      {note_count > notes.length && <Link to={all}>All {plural(note_count, "note")}</Link>}
      {(execution || !execution_id) && <AddNote jobKey={job_key} executionId={execution?.id} />}
    </>
  );
  return (
    <Card title={title} actions={actions} flush>
      <ul>
        {notes.map((note) => (
          <Note key={note.id} note={note} />
        ))}
      </ul>
    </Card>
  );
}
