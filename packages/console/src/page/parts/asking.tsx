import type { PersonResponse } from "@errand/app/respond";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Decision, Item, ItemView } from "../../views/inbox.ts";
import { type Action, useAction, useView } from "../api.ts";
import { plainJson } from "../format.ts";
import { agentLink } from "../route.ts";
import { When } from "./facts.tsx";
import { Setback } from "./states.tsx";
import { UnderReview } from "./under-review.tsx";

type Reply = Omit<PersonResponse, "by">;

const DECIDED = { approve: "Approved", deny: "Denied", answer: "Answered", withdraw: "Withdrawn" };
const REPLIES = { approve: "approval", deny: "denial", answer: "answer" };

interface AskingsProps<T> {
  /** The items that wait now. */
  items: T[];
  /** Says which run an item is from. */
  origin?: (item: T) => VNode;
}

/** A card stays where it first appeared, also once it is decided, so that no other card slides under the pointer. */
export function Askings<T extends Item>({ items, origin }: AskingsProps<T>): VNode {
  const [shown, setShown] = useState(() => new Map<string, T>());
  // A run that was removed can be started again under the same id, and then asks anew.
  const waiting = new Map(items.map((item) => [`${item.id} ${item.askedAt}`, item]));
  for (const [key, item] of waiting) shown.set(key, item);
  return (
    <>
      {Array.from(shown, ([key, item]) => (
        <Asking key={key} item={item} isListed={waiting.has(key)}>
          {origin?.(item)}
        </Asking>
      ))}
      {shown.size > waiting.size && (
        <button type="button" class="quiet" onClick={() => setShown(waiting)}>
          Hide what is decided
        </button>
      )}
    </>
  );
}

function Asking({ item, isListed, children }: { item: Item; isListed: boolean; children: ComponentChildren }): VNode {
  const { id, run, agent, kind, question, tool, output } = item;
  const action = useAction<Reply>(`/inbox/${id}`);
  const decision = useDecision(id, !isListed || action.phase === "done");
  const isOpen = !decision && action.phase !== "done";
  const isQuestion = kind === "question";

  // The decision takes the room that the form had.
  const card = useRef<HTMLElement>(null);
  const height = useRef<number>(undefined);
  useLayoutEffect(() => {
    if (isOpen) height.current = card.current?.getBoundingClientRect().height;
  });

  return (
    <article
      ref={card}
      class={`card asking ${isOpen ? "" : "decided"}`}
      style={{ minHeight: isOpen ? "" : `${height.current}px` }}
      aria-labelledby={id}
    >
      <header>
        <h2 id={id}>
          {output
            ? `${output.file} needs your review`
            : isQuestion
              ? `${agent} has a question`
              : `${agent} wants to call ${tool}`}
        </h2>
        <span class="meta">
          <a href={agentLink(run, agent)}>Transcript</a> <When time={item.askedAt} />
        </span>
      </header>
      {children}
      {question && <p class="text question">{question}</p>}
      {tool && <pre class="text">{`${isQuestion ? `${tool} ` : ""}${plainJson(item.argumentsJson)}`}</pre>}
      {output && <UnderReview run={run} output={output} />}
      {isOpen ? <Form item={item} action={action} /> : <Decided decision={decision} action={action} />}
    </article>
  );
}

/** Asks what became of an item, from when that `isDue` until it is known. */
function useDecision(id: string, isDue: boolean): Decision | undefined {
  const known = useRef<Decision>(undefined);
  const { view, problem } = useView<ItemView>(isDue && !known.current ? `/inbox/${id}` : undefined);
  known.current ??= problem?.status === 404 ? { verb: "withdraw", text: problem.message } : view?.decision;
  return known.current;
}

function Form({ item: { kind, options = [] }, action }: { item: Item; action: Action<Reply> }): VNode {
  const { send, isBusy } = action;
  const [text, setText] = useState("");
  const isQuestion = kind === "question";
  // The second half of a double click was aimed at whatever was here before.
  const button = (name: string, reply: Reply, style = ""): VNode => (
    <button
      key={name}
      type="button"
      class={style}
      aria-disabled={isBusy}
      onClick={({ detail }) => detail < 2 && send(reply)}
    >
      {name}
    </button>
  );
  return (
    <>
      {options.length > 0 && (
        <div class="controls">{options.map((option) => button(option, { verb: "answer", text: option }))}</div>
      )}
      <form
        class="controls"
        onSubmit={(event) => {
          event.preventDefault();
          if (isQuestion) void send({ verb: "answer", text });
        }}
      >
        <label class="field wide">
          {isQuestion ? "Your answer" : "Reason, if you deny it"}
          <input
            type="text"
            value={text}
            required={isQuestion}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        {isQuestion ? (
          <button type="submit" class="primary" aria-disabled={isBusy}>
            Answer
          </button>
        ) : (
          button("Approve", { verb: "approve" }, "primary")
        )}
        {button(isQuestion ? "Decline" : "Deny", { verb: "deny", text })}
      </form>
      <Setback action={action} />
    </>
  );
}

/** The journal's decision, or until that has been read, the response that was just taken. */
function Decided({
  decision,
  action: { phase, sent },
}: {
  decision: Decision | undefined;
  action: Action<Reply>;
}): VNode {
  const { verb, text } = decision ?? sent ?? { verb: "withdraw" };
  const isOverruled = sent && (phase === "refused" || sent.verb !== verb || (sent.text || "") !== (text ?? ""));
  return (
    <div
      class={`decision ${{ approve: "good", answer: "good", deny: "bad", withdraw: "" }[verb]}`}
      role={isOverruled ? "alert" : "status"}
    >
      <p class="text">
        <strong>{DECIDED[verb]}</strong>
        {decision && "by" in decision && (
          <>
            {" "}
            by <bdi>{decision.by}</bdi>, <When time={decision.at} />
          </>
        )}
        {text && `: ${text}`}
      </p>
      {isOverruled && <p class="refusal">That stands. Your {REPLIES[sent.verb]} was not taken, and changed nothing.</p>}
    </div>
  );
}
