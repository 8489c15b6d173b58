import { useRef, useState } from "react";

const DOUBLE_PRESS_MILLIS = 500;

/** The last click or key, and whether it began some work. */
let press: { on: EventTarget | null; at: number; key?: string; acted?: boolean } | undefined;

/** The control whose handler is running. */
let pressed: ((work: Promise<unknown>) => void) | undefined;

/** Says that the user's press began this work. The control that was pressed is busy until it ends. */
export function began(work: Promise<unknown>): void {
  if (press) {
    press.acted = true;
  }
  pressed?.(work);
}

/** For a control: whether it is busy, and a way to run its handler unless it is. */
export function useWork(): [busy: boolean, unlessBusy: (handler: () => void) => void] {
  const [busy, setBusy] = useState(false);
  // A second press may come before React has drawn the first.
  const working = useRef(false);
  function mark(value: boolean) {
    working.current = value;
    setBusy(value);
  }
  function unlessBusy(handler: () => void) {
    if (!working.current) {
      watch(handler, (work) => {
        mark(true);
        void Promise.allSettled([work]).then(() => mark(false));
      });
    }
  }
  return [busy, unlessBusy];
}

function watch(handler: () => void, onWork: typeof pressed): void {
  pressed = onWork;
  try {
    handler();
  } finally {
    pressed = undefined;
  }
}

function drop(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

function onClick(event: MouseEvent): void {
  const on = event.target instanceof Element ? event.target.closest("button, a, [role=menuitem]") : null;
  if (event.detail === 1) {
    press = { on, at: event.timeStamp };
  } else if (event.detail > 1 && on && press && (press.acted || press.on !== on)) {
    drop(event);
  }
}

function onKeyDown(event: KeyboardEvent): void {
  const { key, target: on, timeStamp: at } = event;
  const again = press?.acted && press.key === key && (event.repeat || at - press.at < DOUBLE_PRESS_MILLIS);
  if (again && (on === press?.on || (on instanceof Element && on.closest("[role=dialog]")))) {
    drop(event);
  } else {
    press = { on, at, key };
  }
}

// Work may be over between the halves of a double click or a double Enter. The second half must neither begin it
// again, nor press what has come up in that place, such as the next question or the button that closes a new key.
addEventListener("click", onClick, true);
addEventListener("keydown", onKeyDown, true);
addEventListener("input", () => (press = undefined), true);
