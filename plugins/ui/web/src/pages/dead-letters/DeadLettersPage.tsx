import { Inbox, RotateCcw, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link, Navigate, useNavigate, useParams } from "react-router";
import { api } from "@/api/client";
import { LIVE, LIVE_LIST, useActivity } from "@/api/live";
import { useCan } from "@/api/rights";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { ChipFilter } from "@/components/Filters";
import { Loaded, Loading } from "@/components/Loaded";
import { Empty } from "@/components/Notice";
import { Card, Page } from "@/components/Page";
import { HistoryPager, PAGE_SIZE } from "@/components/Pager";
import { Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { formatCount } from "@/lib/text";
import { useFilters } from "@/lib/url";
import { askToDelete, askToReplay, chosen, withAll, type Choice } from "./letterActions";
import { LetterPanel } from "./LetterPanel";
import "./letters.css";

export default function DeadLettersPage(): ReactNode {
  const { id } = useParams();
  // The panel follows a log, and a page holds one stream at most.
  useActivity(!id);
  const filters = useFilters();
  const job_key = filters.get("job_key");
  const until_id = filters.get("until_id");
  const navigate = useNavigate();
  const view = `${job_key} ${until_id}`;
  const [selection, setSelection] = useState({ view, ids: [] as string[] });
  if (selection.view !== view) {
    setSelection({ view, ids: [] });
  }
  const total =
    api.useQuery("get", "/v1/dead-letters/count", { params: { query: { job_key } } }, LIVE).data?.count ?? 0;
  const query = api.useQuery(
    "get",
    "/v1/dead-letters",
    { params: { query: { job_key, until_id, limit: PAGE_SIZE } } },
    LIVE_LIST,
  );
  // A tick counts only while its letter is on the screen.
  const ticked = query.data?.filter(({ id }) => selection.ids.includes(id)) ?? [];
  const choose = (ask: (choice: Choice) => void) => (ticked.length > 0 ? ask(chosen(ticked)) : withAll(job_key, ask));
  const onTick = (ids: string[]) => setSelection({ view, ids });
  const which = ticked.length > 0 ? `${ticked.length} selected` : "all";
  const writable = useCan()("dead-letters:write");
  return (
    <Page
      title="Dead letters"
      badges={total > 0 && <span className="muted">{formatCount(total)}</span>}
      actions={
        <>
          <ChipFilter name="job_key" label="Job" />
          {writable && (ticked.length > 0 || (total > 0 && !id)) && (
            <>
              <Button icon={RotateCcw} onClick={() => choose((choice) => askToReplay(choice, navigate))}>
                Replay {which}
              </Button>
              <Button icon={Trash2} onClick={() => choose(askToDelete)}>
                Delete {which}
              </Button>
            </>
          )}
        </>
      }
    >
      <div className={id ? "letters" : undefined}>
        <Card flush>
          <Loaded query={query}>
            {(letters) =>
              until_id && letters.length === 0 && !query.isPlaceholderData ? (
                <Navigate to={filters.with({ until_id: undefined })} replace />
              ) : letters.length === 0 && query.isPlaceholderData ? (
                <Loading />
              ) : (
                <Letters letters={letters} current={id} ticked={selection.ids} onTick={writable ? onTick : undefined} />
              )
            }
          </Loaded>
        </Card>
        {id && <LetterPanel key={id} id={id} />}
      </div>
    </Page>
  );
}

interface LettersProps {
  letters: Api["DeadLetter"][];
  current: string | undefined;
  ticked: string[];
  onTick?: (ids: string[]) => void;
}

function Letters({ letters, current, ticked, onTick }: LettersProps): ReactNode {
  const search = useFilters().with({});
  const ids = letters.map(({ id }) => id);
  const tick = (label: string, some: string[]) => (
    <input
      type="checkbox"
      aria-label={label}
      checked={some.every((id) => ticked.includes(id))}
      onChange={({ target }) =>
        onTick?.([...ticked.filter((id) => !some.includes(id)), ...(target.checked ? some : [])])
      }
    />
  );
  return (
    <>
      <Table
        label="Dead letters"
        rows={letters}
        rowKey={({ id }) => id}
        current={current}
        columns={[
          onTick !== undefined && {
            title: "Selected",
            layout: "fit",
            head: tick("Select this page", ids),
            cell: ({ id, job_key }) => tick(`Select ${job_key}`, [id]),
          },
          {
            title: "Job",
            layout: "fill",
            cell: ({ id, job_key }) => (
              <Link className="name" to={`/dead-letters/${id}${search}`}>
                {job_key}
              </Link>
            ),
          },
          { title: "Error", layout: "fill", minor: true, cell: ({ error, dead_reason }) => error ?? dead_reason },
          { title: "Attempts", layout: "end", minor: true, cell: ({ attempt }) => attempt },
          { title: "Planned for", minor: true, cell: ({ scheduled_for }) => <Time value={scheduled_for} /> },
          { title: "Died", layout: "end", cell: ({ created_at }) => <Time value={created_at} style="relative" /> },
        ]}
        empty={
          <Empty icon={Inbox} title="No dead letters">
            <p>An execution that fails its last attempt waits here until you replay or delete it.</p>
          </Empty>
        }
      />
      <HistoryPager ids={ids} />
    </>
  );
}
