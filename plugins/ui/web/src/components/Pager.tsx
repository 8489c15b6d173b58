import { ChevronLeft, ChevronRight, ChevronsLeft } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "@/lib/text";
import { useFilters } from "@/lib/url";
import { ButtonLink } from "./Button";

export const PAGE_SIZE = 50;

const toTop = () => scrollTo(0, 0);

/** Pages through a list whose length is known. */
export function Pager({ page, total }: { page: number; total: number }): ReactNode {
  const filters = useFilters();
  const last = Math.max(1, Math.ceil(total / PAGE_SIZE));
  if (page === 1 && last === 1) {
    return null;
  }
  return (
    <nav className="pager" aria-label="Pages">
      <span className="muted">
        Page {formatCount(page)} of {formatCount(last)}
      </span>
      {page > 1 && (
        <ButtonLink icon={ChevronLeft} to={filters.with({ page: `${Math.min(page - 1, last)}` })} onClick={toTop}>
          Previous
        </ButtonLink>
      )}
      {page < last && (
        <ButtonLink to={filters.with({ page: `${page + 1}` })} onClick={toTop}>
          Next <ChevronRight />
        </ButtonLink>
      )}
    </nav>
  );
}

/** Pages through a history by the last id of the page, which costs the same at any depth. */
export function HistoryPager({ ids }: { ids: string[] }): ReactNode {
  const filters = useFilters();
  const paged = filters.get("until_id") !== undefined;
  const more = ids.length === PAGE_SIZE;
  if (!paged && !more) {
    return null;
  }
  return (
    <nav className="pager" aria-label="Pages">
      {paged && (
        <ButtonLink icon={ChevronsLeft} to={filters.with({ until_id: undefined })} onClick={toTop}>
          Newest
        </ButtonLink>
      )}
      {more && (
        <ButtonLink to={filters.with({ until_id: ids.at(-1) })} onClick={toTop}>
          Older <ChevronRight />
        </ButtonLink>
      )}
    </nav>
  );
}
