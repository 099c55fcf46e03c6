import type { VNode } from "preact";
import type { HeadView } from "../../views/head.ts";
import { needsWords, useAction, useView } from "../api.ts";
import { Askings } from "../parts/asking.tsx";
import { Cancel, Remove } from "../parts/confirm.tsx";
import { Labels, Status, When } from "../parts/facts.tsx";
import { NoSuchPage, Pending, Removed, Setback } from "../parts/states.tsx";
import { agentLink, link, type Route, useTitle } from "../route.ts";
import { Branch } from "./branch.tsx";
import { EventPage, Events } from "./events.tsx";
import { FilePage } from "./file.tsx";
import { Files } from "./files.tsx";
import { MessageForm } from "./message.tsx";
import { Notices } from "./notices.tsx";
import { Output } from "./output.tsx";
import { Overview } from "./overview.tsx";
import type { RunProps } from "./reading.ts";
import { RequestPage } from "./request.tsx";
import { Transcript } from "./transcript.tsx";
import { WhatIf } from "./whatif.tsx";

const TABS = {
  "": "Overview",
  agents: "Transcripts",
  output: "Output",
  files: "Files",
  events: "Events",
};

export function Run({ id, path, query }: Omit<Route, "labels"> & { id: string }): VNode {
  const { view: run, problem } = useView<HeadView>(`/runs/${id}`);
  // The actions are kept here, since their outcome must outlast the buttons that a change of status removes.
  const resume = useAction(`/runs/${id}/resume`);
  const cancel = useAction(`/runs/${id}/cancel`);
  const remove = useAction(`/runs/${id}/remove`);
  useTitle(run ? `${run.task} ${id}` : id);
  if (!run) {
    return (
      <>
        {problem && <h1>Run</h1>}
        {remove.phase === "done" ? <Removed id={id} /> : <Pending problem={problem} />}
      </>
    );
  }
  const isAtRest = run.status !== "running" && run.status !== "waiting";
  // What comes and goes stands below what stays, so that the buttons and the tabs never move.
  return (
    <>
      <div class="subject">
        <h1>
          <bdi>{run.task}</bdi> <span class="id">{id}</span>
        </h1>
        <div class="actions">
          {!run.isOver && <Cancel action={cancel} noun="run" />}
          {run.hasParent && <Branch run={run} isOffered={isAtRest} />}
          {isAtRest && <Remove action={remove} noun="run" />}
        </div>
        <div class="meta">
          <span class="state">
            <Status status={run.status} />
          </span>
          {run.replayed && <span class="tag">replayed</span>}
          <When time={run.startedAt} />
          {run.batch && <a href={link(`/batches/${run.batch}`)}>{run.batch}</a>}
          {run.from && (
            <a href={agentLink(run.from.run, "parent", run.from.step)}>
              from step {run.from.step} of {run.from.run}
            </a>
          )}
          <Labels labels={run.labels} />
        </div>
      </div>
      <nav class="tabs" aria-label="This run">
        {Object.entries(TABS).map(([tab, name]) => (
          <a key={tab} href={link(`/runs/${id}/${tab}`)} aria-current={tab === (path[0] ?? "") ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <MessageForm run={run} />
      <Askings items={run.inbox} />
      <Notices run={run} resume={resume} isBrief={path.length > 0} />
      {needsWords(resume, run.status === "stopped" || run.status === "rejected") && <Setback action={resume} />}
      {needsWords(cancel, !run.isOver) && <Setback action={cancel} />}
      <Setback action={remove} />
      <Tab path={path} run={run} query={query} />
    </>
  );
}

function Tab({ path: [tab, name, , step], ...props }: RunProps & { path: string[] }): VNode {
  switch (tab) {
    case "agents":
      return name && step ? (
        <RequestPage {...props} agent={name} step={step} />
      ) : (
        <Transcript {...props} asked={name} />
      );
    case "output":
      return <Output {...props} />;
    case "files":
      return name ? <FilePage key={name} {...props} file={name} /> : <Files {...props} />;
    case "events":
      return name ? <EventPage {...props} number={name} /> : <Events {...props} />;
    case "whatif":
      return <WhatIf {...props} />;
    case undefined:
      return <Overview {...props} />;
    default:
      return <NoSuchPage />;
  }
}
