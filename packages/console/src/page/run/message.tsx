import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { HeadView } from "../../views/head.ts";
import { useAction } from "../api.ts";
import { Setback } from "../parts/states.tsx";

/** Sends a message to a parent. Once shown, the form stays, so that no text is lost and nothing below it moves. */
export function MessageForm({ run }: { run: HeadView }): VNode | null {
  const action = useAction<{ text: string }>(`/runs/${run.id}/message`);
  const reanchor = useAction(`/runs/${run.id}/reanchor`);
  const isShown = useRef(false);
  isShown.current ||= run.hasParent && (run.status === "running" || run.status === "waiting");
  const [text, setText] = useState("");
  const isSent = action.phase === "done";
  useEffect(() => {
    if (isSent) setText("");
  }, [isSent, action.sent]);
  if (!isShown.current) return null;
  const news = run.isOver
    ? "The run is over."
    : isSent
      ? "Sent. The parent reads it at its next step."
      : reanchor.phase === "done" && "The rules are restated to every agent.";
  return (
    <div class="message">
      <form
        class="controls"
        onSubmit={(event) => {
          event.preventDefault();
          void action.send({ text });
        }}
      >
        <label class="field wide">
          Message to the parent
          <input type="text" value={text} required onInput={(event) => setText(event.currentTarget.value)} />
        </label>
        <button type="submit" aria-disabled={action.isBusy}>
          Send
        </button>
        {run.hasRules && (
          <button
            type="button"
            title="Read the rules file again, and restate it to every agent"
            aria-disabled={reanchor.isBusy}
            onClick={() => reanchor.send({})}
          >
            Reanchor
          </button>
        )}
      </form>
      <p class="hint" role="status">
        {news}
      </p>
      <Setback action={action} />
      <Setback action={reanchor} />
    </div>
  );
}
