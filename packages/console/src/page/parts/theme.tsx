import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const KEY = "theme";

/** The page follows the system's theme until this is pressed. */
export function ThemeButton(): VNode {
  const [chosen, choose] = useState(() => localStorage.getItem(KEY));
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosen ?? "";
    if (chosen) localStorage.setItem(KEY, chosen);
    else localStorage.removeItem(KEY);
  }, [chosen]);
  const other = (): string => (matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark");
  return (
    <button type="button" class="theme" aria-label="Switch theme" onClick={() => choose(chosen ? null : other())}>
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </button>
  );
}
