import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useAction } from "../api.ts";
import { Setback } from "../parts/states.tsx";

/** Sends a message to a running parent. */
export function MessageForm({ run }: { run: string }): VNode {
  const action = useAction<{ text: string }>(`/runs/${run}/message`);
  const [text, setText] = useState("");
  const isSent = action.phase === "done";
  useEffect(() => {
    if (isSent) setText("");
  }, [isSent, action.sent]);
  return (
    <>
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
        <button type="submit" disabled={action.isBusy}>
          Send
        </button>
      </form>
      {isSent && <p role="status">Sent. The parent reads it at its next step.</p>}
      <Setback action={action} />
    </>
  );
}
