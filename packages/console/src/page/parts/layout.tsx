import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { whole } from "../format.ts";
import { currentRoute } from "../route.ts";

const LONG = { lines: 14, characters: 1600 };

export function Card(props: { title: string; aside?: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <section class="card">
      <header>
        <h2>{props.title}</h2>
        {props.aside}
      </header>
      {props.children}
    </section>
  );
}

/** What is wider than the page scrolls by itself, from the keyboard too. */
export function Scrolling({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it must take the focus to be scrolled by keys
    <section class="scrolling" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

/** Whether a fold is open. A page that is opened again has the same folds open, and so the same length. */
function useFold(name: string): [isOpen: boolean, setOpen: (isOpen: boolean) => void] {
  const key = `fold ${currentRoute().path.join("/")} ${name}`;
  const [isOpen, setOpen] = useState(() => sessionStorage.getItem(key) !== null);
  function keep(opens: boolean): void {
    if (opens) sessionStorage.setItem(key, "");
    else sessionStorage.removeItem(key);
    setOpen(opens);
  }
  return [isOpen, keep];
}

/** @param props.name tells it from the page's other folds */
export function Fold(props: { name: string; summary: ComponentChildren; children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = useFold(props.name);
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{props.summary}</summary>
      {isOpen && props.children}
    </details>
  );
}

interface TextProps {
  /** Tells it from the page's other texts. */
  name: string;
  text: string;
  isCode?: boolean;
  /** A search has found it, so it is never folded. */
  isWhole?: boolean;
}

/** Text that is not errand's own. A long one is shown in part, until the reader asks for the rest. */
export function Text({ name, text, isCode = false, isWhole = false }: TextProps): VNode {
  const [isOpen, setOpen] = useFold(name);
  const isLong = !isWhole && (text.length > LONG.characters || text.split("\n", LONG.lines + 1).length > LONG.lines);
  const classes = `text ${isLong && !isOpen ? "folded" : ""}`;
  return (
    <>
      {/* The button is above the text, so that it stays where it was pressed. */}
      {isLong && (
        <button type="button" class="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Show less" : `Show all ${whole(text.length)} characters`}
        </button>
      )}
      {isCode ? <pre class={classes}>{text}</pre> : <p class={classes}>{text}</p>}
    </>
  );
}

/** Rows of text under a heading. The columns from `firstNumber` on are figures. */
export function Grid(props: {
  label: string;
  head: string[];
  rows: ComponentChildren[][];
  firstNumber?: number;
}): VNode {
  const { label, head, rows, firstNumber = Infinity } = props;
  const classOf = (column: number): string | undefined => (column >= firstNumber ? "number" : undefined);
  return (
    <Scrolling label={label}>
      <table class={firstNumber < head.length ? "figures" : undefined}>
        <thead>
          <tr>
            {head.map((title, column) => (
              <th key={title} scope="col" class={classOf(column)}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([first, ...cells], row) => (
            <tr key={row}>
              <th scope="row">{first}</th>
              {cells.map((cell, index) => (
                <td key={index} class={classOf(index + 1)} data-title={head[index + 1]}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scrolling>
  );
}

export function Diff({ lines }: { lines: string[] }): VNode {
  return (
    <pre class="diff">
      {lines.map((line, index) => {
        const isHead = /^(@@|diff --git |(---|\+\+\+) ("?[ab]\/|\/dev\/null))/.test(line);
        const Line = isHead ? "b" : line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span";
        return <Line key={index}>{`${line}\n`}</Line>;
      })}
    </pre>
  );
}
