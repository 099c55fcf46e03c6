import type { InboxItem } from "@errand/client";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../api.ts";
import { plainJson } from "../format.ts";
import { agentLink } from "../route.ts";
import { When } from "./facts.tsx";
import { Refusal } from "./states.tsx";

/** One item of the inbox, with the means to respond to it. `children` say which run it is from. */
export function Asking({ item, children }: { item: InboxItem; children?: ComponentChildren }): VNode {
  const { id, run, agent, kind, question, options = [], tool } = item;
  const { send, isBusy, problem } = useAction(`/inbox/${id}`);
  const [text, setText] = useState("");
  const isQuestion = kind === "question";
  const button = (name: string, verb: string, words: string | undefined, style = ""): VNode => (
    <button key={name} type="button" class={style} disabled={isBusy} onClick={() => send({ verb, text: words })}>
      {name}
    </button>
  );
  return (
    <article class="card asking" aria-labelledby={id}>
      <header>
        <h2 id={id}>{isQuestion ? `${agent} has a question` : `${agent} wants to call ${tool}`}</h2>
        <span class="meta">
          <a href={agentLink(run, agent)}>Transcript</a> <When time={item.askedAt} />
        </span>
      </header>
      {children}
      {question && <p class="text question">{question}</p>}
      {tool && <pre class="text">{`${isQuestion ? `${tool} ` : ""}${plainJson(item.arguments)}`}</pre>}
      {options.length > 0 && <div class="controls">{options.map((option) => button(option, "answer", option))}</div>}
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
          <button type="submit" class="primary" disabled={isBusy}>
            Answer
          </button>
        ) : (
          button("Approve", "approve", undefined, "primary")
        )}
        {button(isQuestion ? "Decline" : "Deny", "deny", text)}
      </form>
      <Refusal problem={problem} />
    </article>
  );
}
