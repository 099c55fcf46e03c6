import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Action } from "../api.ts";

/** A cancel is final, so it is asked for twice. */
export function Cancel({ action: { send, isBusy }, noun }: { action: Action<object>; noun: string }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  return (
    <div>
      <button type="button" disabled={isBusy} onClick={() => dialog.current?.showModal()}>
        Cancel {noun}
      </button>
      <dialog ref={dialog} aria-labelledby="cancelling">
        <h2 id="cancelling">Cancel this {noun}?</h2>
        <p>Its agents stop now, and it cannot be resumed. What it has spent stays on the bill.</p>
        <div class="controls">
          <button type="button" onClick={() => dialog.current?.close()}>
            Keep it
          </button>
          <button
            type="button"
            class="danger"
            onClick={() => {
              dialog.current?.close();
              void send({});
            }}
          >
            Yes, cancel it
          </button>
        </div>
      </dialog>
    </div>
  );
}
