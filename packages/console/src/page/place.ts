// A page's content comes after its address, too late for the browser to restore the reader's place. This does.
import { holdAt, isInSight, setGap } from "./steady.ts";

/** Where the reader was, in one entry of the tab's history. */
interface Place {
  y: number;
  /** How far each box that scrolls by itself had been scrolled, by the box's label. */
  boxes: Record<string, [left: number, top: number]>;
  /** The link that was followed: the `index`th with its `href`, so far from the top of the window. */
  link?: { href: string; index: number; top: number };
}

let entry = "";
let wanted: Place | undefined;

const boxes = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(".scrolling")];
const linksTo = (href: string): HTMLAnchorElement[] =>
  [...document.querySelectorAll<HTMLAnchorElement>("main a")].filter((link) => link.href === href);

function save(): void {
  if (!entry || wanted) return;
  const focused = document.activeElement;
  const place: Place = {
    y: scrollY,
    boxes: Object.fromEntries(boxes().map((box) => [box.ariaLabel, [box.scrollLeft, box.scrollTop]])),
  };
  if (focused instanceof HTMLAnchorElement && isInSight(focused)) {
    const { href } = focused;
    place.link = { href, index: linksTo(href).indexOf(focused), top: focused.getBoundingClientRect().top };
  }
  sessionStorage.setItem(entry, JSON.stringify(place));
}

/**
 * Called when the address has changed, and the page has not yet.
 * @param staysPut whether a new entry keeps the scroll position, as a filter, a sort or a tab does
 */
export function arrive(staysPut: boolean): void {
  save();
  const known: string | undefined = history.state?.entry;
  const isReturn = known !== undefined && known !== entry;
  entry = known ?? `place ${Math.random()}`;
  if (!known) history.replaceState({ ...history.state, entry }, "");
  wanted = (isReturn && JSON.parse(sessionStorage.getItem(entry) ?? "null")) || undefined;
  if (!staysPut) setGap(0);
  holdAt(wanted?.y ?? (staysPut ? scrollY : 0));
}

export const isReturning = (): boolean => wanted !== undefined;

/** Called whenever more of the page has been drawn. */
export function restore(isComplete: boolean): void {
  if (!wanted) return;
  for (const box of boxes()) box.scrollTo(...(wanted.boxes[box.ariaLabel ?? ""] ?? [0, 0]));
  const { y, link } = wanted;
  const followed = link && linksTo(link.href)[link.index];
  // A list may have gained rows meanwhile, so the link is a better guide than the distance from the top.
  holdAt(followed && y > 0 ? scrollY + followed.getBoundingClientRect().top - link.top : y);
  if (!isComplete) return;
  wanted = undefined;
  followed?.focus({ preventScroll: true });
  const main = document.querySelector("main");
  if (main && !isInSight(main)) holdAt(0);
}

export function keepPlaces(): void {
  history.scrollRestoration = "manual";
  addEventListener("pagehide", save);
  for (const type of ["wheel", "touchmove", "pointerdown", "keydown"]) {
    addEventListener(
      type,
      () => {
        wanted = undefined;
      },
      { passive: true },
    );
  }
  arrive(false);
}
