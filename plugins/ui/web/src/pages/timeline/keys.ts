const timeOf = (link: HTMLElement) => Number(link.dataset.at ?? 0);

function linksOf(row: Element | null | undefined): HTMLElement[] {
  return [...(row?.querySelectorAll("a") ?? [])];
}

function nearest(row: Element | null, time: number): HTMLElement | undefined {
  return linksOf(row).sort((one, other) => Math.abs(timeOf(one) - time) - Math.abs(timeOf(other) - time))[0];
}

/** A bar, in terms that outlast a zoom. */
export interface Spot {
  row: number;
  at: number;
  to: string | undefined;
}

export function spotOf(link: HTMLElement): Spot | undefined {
  const row = link.closest<HTMLElement>("[role=row]");
  return row && link.dataset.at ? { row: Number(row.dataset.index), at: timeOf(link), to: link.dataset.to } : undefined;
}

/** The same bar, or else the one that has taken it in. */
export function linkAt(grid: HTMLElement, { row, at, to }: Spot): HTMLElement | undefined {
  const distance = (link: HTMLElement) => Math.max(0, timeOf(link) - at, at - Number(link.dataset.end ?? 0));
  const unlike = (link: HTMLElement) => Number(link.dataset.to !== to);
  return linksOf(grid.querySelector(`[data-index="${row}"]`)).sort(
    (one, other) => distance(one) - distance(other) || unlike(one) - unlike(other),
  )[0];
}

/** The grid is one stop for Tab. Within it, this is the link that a key moves to. */
export function linkAfter(key: string, grid: HTMLElement, current: HTMLElement): HTMLElement | undefined {
  const row = current.closest("[role=row]");
  if (!row) {
    const top = grid.getBoundingClientRect().top;
    const shown = [...grid.querySelectorAll("[role=row]")].find((one) => one.getBoundingClientRect().top >= top - 1);
    return key === "ArrowDown" || key === "ArrowRight" ? linksOf(shown)[0] : undefined;
  }
  const links = linksOf(row);
  switch (key) {
    case "ArrowLeft":
      return links[links.indexOf(current) - 1];
    case "ArrowRight":
      return links[links.indexOf(current) + 1];
    case "Home":
      return links[0];
    case "End":
      return links.at(-1);
    case "ArrowUp":
      return nearest(row.previousElementSibling, timeOf(current)) ?? current;
    case "ArrowDown":
      return nearest(row.nextElementSibling, timeOf(current)) ?? current;
    default:
      return undefined;
  }
}
