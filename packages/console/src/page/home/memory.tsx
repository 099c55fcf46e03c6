import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { MemoryView } from "../../views/memory.ts";
import { SETTLED_MS, useAction, useView } from "../api.ts";
import { Confirm } from "../parts/confirm.tsx";
import { When } from "../parts/facts.tsx";
import { Search } from "../parts/fields.tsx";
import { Card, Fold } from "../parts/layout.tsx";
import { Pending, Setback } from "../parts/states.tsx";
import { link, type Route, useTitle } from "../route.ts";

export function Memory({ query: { search } }: Pick<Route, "query">): VNode {
  const { view, problem } = useView<MemoryView>("/memory", { search }, SETTLED_MS);
  useTitle("Memory");
  const none = (text: string): VNode => <p class="hint">{search ? "Nothing matches." : text}</p>;
  return (
    <>
      <h1>Memory</h1>
      <search class="filters">
        <Search value={search} placeholder="Words in a name or a file" />
      </search>
      {view ? (
        <>
          <Card title="What runs remember">
            {view.files.map((file) => (
              <MemoryFile key={`${file.name}\n${file.path}`} {...file} />
            ))}
            {view.files.length === 0 && none("Nothing is remembered yet. A task's memory outlives its runs.")}
          </Card>
          <Card title="Saved scripts">
            {view.scripts.map((script) => (
              <Script key={`${script.name}\n${script.id}`} {...script} />
            ))}
            {view.scripts.length === 0 && none("No script is kept yet. A task with reuse keeps its accepted scripts.")}
          </Card>
        </>
      ) : (
        <Pending problem={problem} />
      )}
    </>
  );
}

const Saved = ({ at, run }: { at: number; run?: string }): VNode => (
  <p class="hint">
    Saved <When time={at} /> by {run ? <a href={link(`/runs/${run}`)}>run {run}</a> : "a person"}
  </p>
);

function MemoryFile({ name, path, hash, text, at, run }: MemoryView["files"][number]): VNode {
  const action = useAction("/memory");
  // An edit names the content that it began from, so that it never replaces what a run has saved meanwhile.
  const [edit, setEdit] = useState<{ text: string; hash: string }>();
  if (edit && edit.text === text) setEdit(undefined);
  return (
    <Fold name={`${name} ${path}`} summary={`${name}: ${path}`}>
      <div class="kept">
        <Saved at={at} run={run} />
        {text === undefined ? (
          <p>This file is not text.</p>
        ) : (
          <textarea
            aria-label={`${name}: ${path}`}
            rows={10}
            value={edit?.text ?? text}
            onInput={({ currentTarget }) => setEdit({ hash: edit?.hash ?? hash, text: currentTarget.value })}
          />
        )}
        <div class="controls">
          <button
            type="button"
            aria-disabled={!edit || action.isBusy}
            onClick={() => edit && action.send({ name, path, ...edit })}
          >
            Save
          </button>
          <Confirm
            verb="Delete"
            noun="file"
            consequence="Later runs no longer get it."
            action={action}
            body={{ name, path, hash, text: null }}
          />
        </div>
        <Setback action={action} />
      </div>
    </Fold>
  );
}

function Script({ name, id, path, code, at, run }: MemoryView["scripts"][number]): VNode {
  const action = useAction(`/scripts/${id}/drop`);
  return (
    <Fold name={`${name} ${id}`} summary={`${name}: ${path}, ${id}`}>
      <div class="kept">
        <Saved at={at} run={run} />
        <pre class="text">{code}</pre>
        <Confirm verb="Drop" noun="script" consequence="Later runs no longer try it." action={action} body={{ name }} />
        <Setback action={action} />
      </div>
    </Fold>
  );
}
