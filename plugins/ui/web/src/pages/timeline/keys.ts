const timeOf = (link: HTMLElement) => Number(link.dataset.at ?? 0);

function linksOf(row: Element | null | undefined): HTMLElement[] {
  return [...(row?.querySelectorAll("a") ?? [])];
}

function nearest(row: Element | null, time: number): HTMLElement | undefined {
  return linksOf(row).sort((one, other) => Math.abs(timeOf(one) - time) - Math.abs(timeOf(other) - time))[0];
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
