import type { VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import type { Action } from "../api.ts";

interface ConfirmProps {
  /** As the button has it, such as "Cancel". */
  verb: string;
  noun: string;
  consequence: string;
  action: Action<object>;
  body?: object;
}

/** What is final is asked for twice. */
export function Confirm({ verb, noun, consequence, action: { send, isBusy }, body = {} }: ConfirmProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  return (
    <div class={verb.toLowerCase()}>
      <button type="button" aria-disabled={isBusy} onClick={() => dialog.current?.showModal()}>
        {verb} {noun}
      </button>
      <dialog ref={dialog} aria-labelledby={heading}>
        <h2 id={heading}>
          {verb} this {noun}?
        </h2>
        <p>{consequence}</p>
        <div class="controls">
          <button type="button" onClick={() => dialog.current?.close()}>
            Keep it
          </button>
          <button
            type="button"
            class="danger"
            onClick={() => {
              dialog.current?.close();
              void send(body);
            }}
          >
            Yes, {verb.toLowerCase()} it
          </button>
        </div>
      </dialog>
    </div>
  );
}

type Props = Pick<ConfirmProps, "action" | "noun">;

export const Cancel = (props: Props): VNode => (
  <Confirm
    {...props}
    verb="Cancel"
    consequence="Its agents stop now, and it cannot be resumed. What it has spent stays on the bill."
  />
);

export const Remove = (props: Props): VNode => (
  <Confirm
    {...props}
    verb="Remove"
    consequence="Its journal, files and outputs are deleted for good. Its cost stays in the spend, without its labels."
  />
);
