import { ArrowRight, MousePointerClick } from "lucide-react";
import { pause } from "@/lib/store";
import type { Command } from "./command";

// The palette presses a page's own buttons, so it holds no copy of what they do or of when they are offered.
const OFFERED = "main :is(header, .tabs, .notice) :is(.button, .tabs a):not([aria-haspopup], :disabled)";
const LOOK_MILLIS = 50;
const LOOKS = 200;

function labelOf(button: Element): string {
  return button.getAttribute("aria-label") ?? button.textContent.trim();
}

function buttons(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(OFFERED)];
}

/** Waits for a page that is opening to draw this button. A page that offers none shows why itself. */
export async function press(label: string): Promise<void> {
  let seen: HTMLElement | undefined;
  for (let look = 0; look < LOOKS; look++) {
    const button = buttons().find((one) => labelOf(one) === label);
    // Only at the second sight, since the shell closes dialogs just after a new page is drawn.
    if (button && button === seen) {
      return button.click();
    }
    seen = button;
    await pause(LOOK_MILLIS);
  }
}

export function commandsOfMenu(): Command[] {
  return [...document.querySelectorAll<HTMLElement>(".sidebar nav > a")].map((link) => ({
    label: link.textContent.replace(link.querySelector(".count")?.textContent ?? "", "").trim(),
    icon: ArrowRight,
    run: () => link.click(),
  }));
}

/** The actions and tabs of the page that is open. A label that stands twice would not say which is meant. */
export function commandsOfPage(): Command[] {
  const labels = buttons().map(labelOf);
  return labels
    .filter((label) => labels.indexOf(label) === labels.lastIndexOf(label))
    .map((label) => ({ label, hint: "On this page", icon: MousePointerClick, run: () => press(label) }));
}
