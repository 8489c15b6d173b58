import { ArrowDownToLine, Download } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { Link } from "react-router";
import { messageOf } from "@/api/errors";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { SearchFilter, SelectFilter } from "@/components/Filters";
import { Notice } from "@/components/Notice";
import { act } from "@/components/Toasts";
import { formatCount, plural } from "@/lib/text";
import { useFilters } from "@/lib/url";
import { LogLines } from "./LogLines";
import { LogText } from "./LogText";
import { downloadLog, useLog, WINDOW, type Log, type Selection } from "./useLog";
import "./log.css";

const LEVELS = ["debug", "info", "warn", "error"];

export function LogViewer({ execution }: { execution: Api["Execution"] }): ReactNode {
  const filters = useFilters();
  const selection = {
    search: filters.get("search"),
    level: filters.get("level"),
    from: Number.parseInt(filters.get("from_line") ?? "") || undefined,
  };
  const filtered = Boolean(selection.search ?? selection.level);
  const log = useLog(execution.id, selection);
  const { lines, status, error } = log;
  // Whoever goes to a line wants to stay there, so the choice holds for one place only.
  const [choice, setChoice] = useState({ from: selection.from, following: !selection.from });
  const following = choice.from === selection.from ? choice.following : !selection.from;
  const setFollowing = (on: boolean) => setChoice({ from: selection.from, following: on });
  const levels = useMemo(() => [...new Set([...LEVELS, ...lines.map((line) => line.level)])], [lines]);
  const total = status?.removed ? 0 : Math.max(status?.lines ?? 0, status?.left_out ? 0 : lines.length);
  return (
    <section className="card log" aria-label="Log">
      <header>
        <div className="row">
          <SearchFilter name="search" label="Search the log" />
          <SelectFilter name="level" label="Level" any="Any level" options={levels.map((name) => [name, name])} />
          <span className="muted">
            {filtered && `${formatCount(lines.length)}${log.later ? "+" : ""} of `}
            {plural(total, "line")}
          </span>
        </div>
        <div className="row">
          <Button icon={ArrowDownToLine} aria-pressed={following} onClick={() => setFollowing(!following)}>
            Follow
          </Button>
          <Button icon={Download} aria-label="Download the log" onClick={() => act(() => downloadLog(execution))} />
        </div>
      </header>
      {error != null && <Notice tone="bad">{messageOf(error)}</Notice>}
      {status?.notice && <Notice tone="warn">{status.notice}</Notice>}
      {(log.earlier || log.later) && <Paging log={log} selection={selection} />}
      {status?.removed ? null : lines.length > 0 ? (
        <LogLines
          key={selection.from && lines[0]?.seq}
          lines={lines}
          search={selection.search ?? ""}
          following={following}
          onFollow={setFollowing}
        />
      ) : (
        (filtered || !status?.progress) && <p className="empty muted">{emptyText(log, filtered)}</p>
      )}
      {status?.progress && (
        <pre className="log-progress" aria-label="Progress">
          <LogText text={status.progress} search="" />
        </pre>
      )}
    </section>
  );
}

function emptyText({ complete, earlier }: Log, filtered: boolean): string {
  if (filtered || earlier) {
    return complete ? "No line matches." : "No line has matched so far…";
  }
  return complete ? "It wrote no output." : "Waiting for output…";
}

/** Moves the window through a log, or through its matches, where there are more than the viewer holds. */
function Paging({ log: { lines, earlier, later, status }, selection }: { log: Log; selection: Selection }): ReactNode {
  const filters = useFilters();
  const first = selection.from ?? lines[0]?.seq ?? 1;
  const last = lines.at(-1)?.seq ?? first;
  // Every place among the lines that were left out shows the note that ends them, so the way back is past them all.
  const before = lines[0]?.message.startsWith("[… ") ? lines[0].seq - (status?.left_out ?? 0) + 1 : first;
  const filtered = Boolean(selection.search ?? selection.level);
  const to = (line?: number) => filters.with({ from_line: line?.toString() });
  return (
    <Notice tone="plain">
      <nav className="row" aria-label="Parts of the log">
        From line {formatCount(first)}.{earlier && <Link to={to(1)}>Beginning</Link>}
        {earlier && !filtered && <Link to={to(Math.max(1, before - WINDOW))}>Earlier</Link>}
        {later && <Link to={to(last + 1)}>Later</Link>}
        {selection.from && !filtered && <Link to={to()}>End</Link>}
      </nav>
    </Notice>
  );
}
