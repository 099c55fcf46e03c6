import type { VNode } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import type { HeadView } from "../../views/head.ts";
import { useAction } from "../api.ts";
import { Setback } from "../parts/states.tsx";
import { link } from "../route.ts";

/** A button and its form, which start a fork after `step` or else a follow-up, and then open the new run. */
export function Branch({ run, step, isOffered = true }: { run: HeadView; step?: number; isOffered?: boolean }): VNode {
  const isFork = step !== undefined;
  const action = useAction(`/runs/${run.id}/${isFork ? "fork" : "continue"}`);
  const dialog = useRef<HTMLDialogElement>(null);
  /** Sending the form again after a lost answer gives the same run. */
  const key = useRef("");
  const heading = useId();
  useEffect(() => {
    if (!action.answer) return;
    dialog.current?.close();
    location.assign(link(`/runs/${action.answer}`));
  }, [action.answer]);

  function open(): void {
    key.current = crypto.randomUUID();
    dialog.current?.showModal();
  }

  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const field = (name: string): string | undefined => `${form.get(name) ?? ""}`.trim() || undefined;
    const lines = (name: string): string[] =>
      field(name)
        ?.split("\n")
        .flatMap((line) => line.trim() || []) ?? [];
    const set = [...lines("set"), ...(form.has("question") ? ["output=null"] : [])];
    const choice = { parent: field("parent"), worker: field("worker") };
    void action.send({ key: key.current, step, text: field("text"), set, label: lines("label"), choice });
  }

  return (
    <div class="branching">
      {isOffered && (
        <button type="button" onClick={open}>
          {isFork ? "Fork from here" : "Continue"}
        </button>
      )}
      <dialog ref={dialog} aria-labelledby={heading}>
        <form class="branch" onSubmit={submit}>
          <h2 id={heading}>{isFork ? `Fork after step ${step}` : "Continue this run"}</h2>
          <p>
            A new run keeps {isFork ? "the steps up to this one" : "all the steps"} for nothing, and has a budget of its
            own. This run stays as it is.
          </p>
          <label class="field">
            {isFork ? "Message, if any" : "Message"}
            <textarea name="text" rows={3} required={!isFork} />
          </label>
          {!isFork && run.hasOutput && (
            <label class="controls">
              <input type="checkbox" name="question" /> Only answer, with no new output
            </label>
          )}
          <label class="field">
            Another model for the parent
            <input name="parent" />
          </label>
          <label class="field">
            Another model for the workers
            <input name="worker" />
          </label>
          <label class="field">
            Changes to the task, one a line
            <textarea name="set" rows={2} placeholder="limits.usd=2" />
          </label>
          <label class="field">
            Labels to add, one a line
            <textarea name="label" rows={1} placeholder="customer=acme" />
          </label>
          <Setback action={action} />
          <div class="controls">
            <button type="button" onClick={() => dialog.current?.close()}>
              Close
            </button>
            <button type="submit" class="primary" aria-disabled={action.isBusy}>
              {isFork ? "Start the fork" : "Start the follow-up"}
            </button>
          </div>
        </form>
      </dialog>
    </div>
  );
}
