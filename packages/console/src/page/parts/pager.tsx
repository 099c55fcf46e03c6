import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import { whole } from "../format.ts";
import { go, linkHere } from "../route.ts";

/** A link that `isOff` stays in its place, so that its neighbours do not move and it keeps the focus. */
export function Step(props: { name: string; href: string; isOff: boolean; onFollow?(): void }): VNode {
  const { name, href, isOff, onFollow } = props;
  function follow(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (isOff) return;
    go(href);
    onFollow?.();
  }
  return (
    <a href={href} aria-disabled={isOff} onClick={follow}>
      {name}
    </a>
  );
}

interface PagedProps {
  page: number;
  pages: number;
  noun?: string;
  children: ComponentChildren;
}

/** One page of many, between two pagers. The lower pager leads to the top of the new page. */
export function Paged({ page, pages, noun = "Page", children }: PagedProps): VNode {
  const upper = useRef<HTMLElement>(null);
  const targets = { First: 1, Previous: Math.max(1, page - 1), Next: Math.min(pages, page + 1), Last: pages };
  function rise(index: number): void {
    upper.current?.querySelectorAll("a")[index]?.focus({ preventScroll: true });
    upper.current?.scrollIntoView();
  }
  function pager(isUpper: boolean): VNode {
    const steps = Object.entries(targets).map(([name, target], index) => (
      <Step
        key={name}
        name={name}
        href={linkHere({ page: target })}
        isOff={target === page}
        onFollow={isUpper ? undefined : () => rise(index)}
      />
    ));
    return (
      <nav
        ref={isUpper ? upper : undefined}
        class="pager numbered"
        aria-label={`${noun}s, ${isUpper ? "above" : "below"}`}
      >
        {steps.slice(0, 2)}
        <span>
          {noun} {whole(page)} of {whole(pages)}
        </span>
        {steps.slice(2)}
      </nav>
    );
  }
  return (
    <>
      {pages > 1 && pager(true)}
      {children}
      {pages > 1 && pager(false)}
    </>
  );
}
