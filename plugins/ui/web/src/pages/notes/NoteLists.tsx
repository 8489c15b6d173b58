import { useInfiniteQuery } from "@tanstack/react-query";
import { MessageSquare, MessageSquarePlus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { bodyOf, client } from "@/api/client";
import { ApiError } from "@/api/errors";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { Loaded } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card } from "@/components/Page";
import { Note, openNoteDialog } from "./Note";

const PAGE = 50;

function useNotes(filter: { job_key?: string; execution_ids?: string[] }) {
  return useInfiniteQuery({
    queryKey: ["notes", filter],
    queryFn: ({ pageParam }) =>
      bodyOf(client.GET("/v1/notes", { params: { query: { ...filter, until_id: pageParam, limit: PAGE } } })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page[PAGE - 1]?.id,
  });
}

export function AddNote({ jobKey, executionId }: { jobKey: string; executionId?: string }): ReactNode {
  return (
    useCan(jobKey)("notes:write") && (
      <Button icon={MessageSquarePlus} onClick={() => openNoteDialog(jobKey, executionId)}>
        Add a note
      </Button>
    )
  );
}

function List({ query, linked }: { query: ReturnType<typeof useNotes>; linked?: boolean }): ReactNode {
  return (
    <ul>
      {query.data?.pages.flat().map((note) => (
        <Note key={note.id} note={note}>
          {linked && note.execution_id && <Link to={`/executions/${note.execution_id}`}>on a run</Link>}
        </Note>
      ))}
      {query.hasNextPage && (
        <li className="note">
          <div className="row">
            <Button onClick={() => void query.fetchNextPage()}>Older notes</Button>
          </div>
        </li>
      )}
    </ul>
  );
}

/** A job's tab: its own notes, and those on its runs. */
export function JobNotes({ row: { job } }: { row: Api["JobRow"] }): ReactNode {
  const query = useNotes({ job_key: job.job_key });
  return (
    <Card title="Notes" actions={<AddNote jobKey={job.job_key} />} flush>
      <Loaded query={query}>
        {({ pages }) =>
          pages[0]?.length ? (
            <List query={query} linked />
          ) : (
            <Empty icon={MessageSquare} title="No notes">
              <p>A note tells whoever comes next what you found out about this job, or about one of its runs.</p>
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

/** Drawn only for a run that has any, so that its log keeps the room. */
export function RunNotes({ executionId }: { executionId: string }): ReactNode {
  const query = useNotes({ execution_ids: [executionId] });
  const missing = query.error instanceof ApiError && query.error.error === "missing_plugin";
  return (
    (query.data?.pages[0]?.length || (query.error && !missing) || null) && (
      <Card title="Notes" flush>
        <Loaded query={query}>{() => <List query={query} />}</Loaded>
      </Card>
    )
  );
}
