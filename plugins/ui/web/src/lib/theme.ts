import { createStore } from "./store";

type Theme = "light" | "dark";

const KEY = "croniq.theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

const ofSystem = (): Theme => (prefersDark.matches ? "dark" : "light");

export const theme = createStore<Theme>("light");

function apply(): void {
  const chosen = (localStorage.getItem(KEY) as Theme | null) ?? ofSystem();
  document.documentElement.dataset.theme = chosen;
  theme.set(chosen);
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const next = theme.get() === "dark" ? "light" : "dark";
  if (next === ofSystem()) {
    localStorage.removeItem(KEY);
  } else {
    localStorage.setItem(KEY, next);
  }
  apply();
}

prefersDark.addEventListener("change", apply);
apply();
