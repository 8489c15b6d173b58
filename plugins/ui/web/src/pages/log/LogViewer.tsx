import { ArrowDownToLine, Download } from "lucide-react";
import { useDeferredValue, useMemo, useState, type ReactNode } from "react";
import { messageOf } from "@/api/errors";
import type { Api } from "@/api/types";
import { Button } from "@/components/Button";
import { SearchFilter, SelectFilter } from "@/components/Filters";
import { Notice } from "@/components/Notice";
import { act } from "@/components/Toasts";
import { formatCount, plural } from "@/lib/text";
import { useFilters } from "@/lib/url";
import { LogLines } from "./LogLines";
import { plainText } from "./LogText";
import { downloadLog, useLog } from "./useLog";
import "./log.css";

export function LogViewer({ execution }: { execution: Api["Execution"] }): ReactNode {
  const { lines, dropped, complete, error } = useLog(execution.id);
  const filters = useFilters();
  const search = useDeferredValue(filters.get("search")?.toLowerCase() ?? "");
  const level = filters.get("level");
  const [following, setFollowing] = useState(true);
  const levels = useMemo(() => [...new Set(lines.map((line) => line.level))].sort(), [lines]);
  const shown = useMemo(
    () =>
      lines.filter(
        (line) =>
          (!level || line.level === level) && (!search || plainText(line.message).toLowerCase().includes(search)),
      ),
    [lines, level, search],
  );
  return (
    <section className="card log" aria-label="Log">
      <header>
        <div className="row">
          <SearchFilter name="search" label="Search the log" />
          <SelectFilter name="level" label="Level" any="Any level" options={levels.map((name) => [name, name])} />
          <span className="muted">
            {shown.length < lines.length && `${formatCount(shown.length)} of `}
            {plural(lines.length, "line")}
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
      {dropped > 0 && <Notice tone="plain">The first {formatCount(dropped)} lines are only in the download.</Notice>}
      {shown.length > 0 ? (
        <LogLines lines={shown} search={search} following={following} onFollow={setFollowing} />
      ) : (
        <p className="empty muted">
          {lines.length > 0 ? "No line matches." : complete ? "It wrote no output." : "Waiting for output…"}
        </p>
      )}
    </section>
  );
}
