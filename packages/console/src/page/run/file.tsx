import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FileView, VersionsView } from "../../views/files.ts";
import type { Version } from "../../views/versions.ts";
import { contentLink, SETTLED_MS, useView } from "../api.ts";
import { bytes, count, whole } from "../format.ts";
import { Status } from "../parts/facts.tsx";
import { Search } from "../parts/fields.tsx";
import { Card, Fold, Scrolling } from "../parts/layout.tsx";
import { Paged } from "../parts/pager.tsx";
import { Pending } from "../parts/states.tsx";
import { isReturning } from "../place.ts";
import { agentLink, fileLink, linkHere } from "../route.ts";
import { Picture } from "./pictures.tsx";
import { type RunProps, useRunView } from "./reading.ts";

export function FilePage({ run, query, file }: RunProps & { file: string }): VNode {
  const { path = "A file", by, page, at, search } = query;
  const { view, problem } = useView<FileView>(`/runs/${run.id}/files/${file}`, { page, at, search }, SETTLED_MS);
  const history = useRunView<VersionsView>(run, `/files/${file}/versions`, { path, by });
  if (!view || !history.view) return <Pending problem={problem ?? history.problem} />;
  return (
    <Card title={path} aside={<Download run={run.id} id={file} path={path} />}>
      <Versions run={run} {...history.view} />
      {(view.text || view.pages > 1) && (
        <search class="filters">
          <Search value={search} placeholder="A phrase in the whole file" />
        </search>
      )}
      <FileContent run={run.id} id={file} view={view} query={query} />
    </Card>
  );
}

export function Whose({ run, version: { agent, step, verdict } }: Pick<RunProps, "run"> & { version: Version }): VNode {
  return (
    <>
      {agent === undefined ? (
        "an input"
      ) : agent === "parent" && run.rows ? (
        "the rows' answers, joined"
      ) : (
        <a href={agentLink(run.id, agent, step)}>
          {agent}'s version{step && `, from step ${step}`}
        </a>
      )}{" "}
      {verdict && <Status status={verdict} />}
    </>
  );
}

function Versions({ run, shown, versions }: Pick<RunProps, "run"> & VersionsView): VNode {
  if (!shown)
    return <p class="whose">No agent wrote this file. A tool or errand itself put it among the run's files.</p>;
  const position = versions.findIndex(({ id, agent }) => id === shown.id && agent === shown.agent) + 1;
  return (
    <>
      <p class="whose">
        This is <Whose run={run} version={shown} />
      </p>
      {versions.length > 1 && (
        <Fold name="versions" summary={`Version ${position} of ${versions.length} of this path`}>
          <ol>
            {versions.map((version) => (
              <li key={`${version.id} ${version.agent}`}>
                <a href={fileLink(run.id, version)}>Open ({bytes(version.size)})</a>:{" "}
                <Whose run={run} version={version} />
              </li>
            ))}
          </ol>
        </Fold>
      )}
    </>
  );
}

interface ContentProps extends Pick<RunProps, "query"> {
  run: string;
  id?: string;
  view: FileView;
}

/** A text is shown as its source, even if it is HTML or SVG. An image or a PDF's page stands beside its text. */
export function FileContent({ run, id, view, query }: ContentProps): VNode {
  const { text, page, pages, part, found, isBinary, picture, problem } = view;
  const source = (
    <Marked
      text={text}
      at={picture ? Number.NaN : Number(query.at) - (part?.start ?? 0)}
      length={Number(query.length)}
    />
  );
  return (
    <>
      {found && <Matches {...found} />}
      <Paged page={page} pages={pages} noun={part ? "Part" : "Page"}>
        {part && (
          <p class="notice">
            This is part {whole(page)} of {whole(pages)} of a long file:{" "}
            {part.lines > pages
              ? `lines ${whole(part.firstLine)} to ${whole(part.lastLine)} of ${whole(part.lines)}.`
              : `characters ${whole(part.start + 1)} to ${whole(part.start + text.length)} of ${whole(part.length)}.`}
          </p>
        )}
        {isBinary ? (
          <div class="pair document">
            {picture && id && (
              <Picture
                src={contentLink(run, id, `pages/${page}`)}
                alt={pages > 1 ? `Page ${page}` : "The image"}
                {...picture}
              />
            )}
            {(text || !picture) && (
              <div>
                {problem && <p class="notice warn">{problem}</p>}
                <p class="hint">
                  {text ? "The text that models and checks read" : "This file is not text. Download it to open it."}
                </p>
                {text && source}
              </div>
            )}
          </div>
        ) : text ? (
          source
        ) : (
          <p class="hint">It is empty.</p>
        )}
      </Paged>
    </>
  );
}

/** A text that opens at its marked characters, if it has them. */
function Marked({ text, at, length }: { text: string; at: number; length: number }): VNode {
  const mark = useRef<HTMLElement>(null);
  const hasMark = at >= 0 && at < text.length && length > 0;
  useLayoutEffect(() => {
    if (isReturning()) return;
    mark.current?.focus({ preventScroll: true });
    mark.current?.scrollIntoView({ block: "center" });
  }, [at, hasMark]);
  if (!hasMark) return <pre class="text">{text}</pre>;
  return (
    <pre class="text">
      {text.slice(0, at)}
      <mark ref={mark} tabIndex={-1}>
        {text.slice(at, at + length)}
      </mark>
      {text.slice(at + length)}
    </pre>
  );
}

function Matches({ first, total }: NonNullable<FileView["found"]>): VNode {
  return (
    <>
      <p class="hint" role="status">
        The search finds {count(total, "place")}.{total > first.length && ` These are the first ${first.length}.`}
      </p>
      {total > 0 && (
        <Scrolling label="Matches">
          <ul class="matches">
            {first.map(({ at, line, before, marked, after }) => (
              <li key={at}>
                <a href={linkHere({ at: `${at}`, length: marked.length })}>Line {whole(line)}</a>{" "}
                <span class="path">
                  {before}
                  <mark>{marked}</mark>
                  {after}
                </span>
              </li>
            ))}
          </ul>
        </Scrolling>
      )}
    </>
  );
}

export const Download = ({ run, id, path }: { run: string; id: string; path: string }): VNode => (
  <a href={contentLink(run, id, "download")} download={path.split("/").at(-1)}>
    Download
  </a>
);
