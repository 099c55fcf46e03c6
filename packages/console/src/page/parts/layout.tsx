import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { whole } from "../format.ts";
import { linkHere, refine } from "../route.ts";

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

/** Text that is not errand's own. A long one is shown in part, until the reader asks for the rest. */
export function Text({ text, isCode = false }: { text: string; isCode?: boolean }): VNode {
  const [isOpen, setOpen] = useState(false);
  const isLong = text.length > LONG.characters || text.split("\n", LONG.lines + 1).length > LONG.lines;
  const classes = `text ${isLong && !isOpen ? "folded" : ""}`;
  return (
    <>
      {isCode ? <pre class={classes}>{text}</pre> : <p class={classes}>{text}</p>}
      {isLong && (
        <button type="button" class="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Show less" : `Show all ${whole(text.length)} characters`}
        </button>
      )}
    </>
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

export function Pager({ page, pages, label = "Pages" }: { page: number; pages: number; label?: string }): VNode | null {
  if (pages === 1) return null;
  const to = (name: string, target: number): VNode | false =>
    target !== page && (
      <a href={linkHere({ page: target })} onClick={() => scrollTo(0, 0)}>
        {name}
      </a>
    );
  return (
    <nav class="pager" aria-label={label}>
      {to("First", 1)}
      {to("Previous", Math.max(1, page - 1))}
      <span>
        Page {whole(page)} of {whole(pages)}
      </span>
      {to("Next", Math.min(pages, page + 1))}
      {to("Last", pages)}
    </nav>
  );
}

interface ChoiceProps {
  label: string;
  /** The key of the query that it sets. */
  name: string;
  value: string | undefined;
  /** What leaving it out means. */
  any: string;
  options: (string | [value: string, text: string])[];
}

export function Choice({ label, name, value = "", any, options }: ChoiceProps): VNode {
  return (
    <div class="field">
      <label for={name}>{label}</label>
      <select id={name} value={value} onChange={(event) => refine({ [name]: event.currentTarget.value })}>
        <option value="">{any}</option>
        {options.map((option) => {
          const [key, text] = typeof option === "string" ? [option, option] : option;
          return (
            <option key={key} value={key}>
              {text}
            </option>
          );
        })}
      </select>
    </div>
  );
}
