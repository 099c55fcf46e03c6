// Keeps the control that a person is about to use where it is, while the page changes around it.

const CONTROLS = ":is(a, button, input, select, summary, textarea)";

/** Scrolls, and makes the page long enough to stay there even if its content shrinks. */
export function holdAt(y: number): void {
  document.body.style.minHeight = y > 0 ? `${Math.ceil(y + innerHeight)}px` : "";
  scrollTo(scrollX, y);
}

export const isInSight = (element: Element): boolean => {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
};

/** Applies a live update. Afterwards, the control under the pointer, or else the focused one, is where it was. */
export function steadily(update: () => void): void {
  const control = document.querySelector(`main ${CONTROLS}:hover`) ?? document.querySelector(`main ${CONTROLS}:focus`);
  const before = control && isInSight(control) ? control.getBoundingClientRect().top : undefined;
  update();
  if (!control || before === undefined) return;
  // Preact has queued its rendering already, so this follows it, and nothing is painted in between.
  queueMicrotask(() => {
    const moved = control.isConnected ? control.getBoundingClientRect().top - before : 0;
    if (Math.abs(moved) < 1) return;
    // What has gone from above leaves a gap, if the page cannot scroll back that far.
    const y = scrollY + moved - gap;
    setGap(Math.max(0, -y));
    holdAt(Math.max(0, y));
  });
}

let gap = 0;

export function setGap(pixels: number): void {
  gap = pixels;
  document.body.style.setProperty("--gap", `${pixels}px`);
}

/** When the focused control is removed, the focus goes to what held the control, and not to the top of the page. */
export function keepFocus(): void {
  let path: HTMLElement[] = [];
  addEventListener("focusin", (event) => {
    path = event.composedPath().filter((target) => target instanceof HTMLElement);
  });
  new MutationObserver(() => {
    if (document.activeElement !== document.body || path[0]?.isConnected !== false) return;
    const holder = path.find((element) => element.isConnected);
    if (holder && !holder.hasAttribute("tabindex")) holder.tabIndex = -1;
    holder?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
